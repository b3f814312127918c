// What a finding that did not pass has to tell beyond its evidence. Each report lays it out in its own way.
import { seconds } from '../helpers/history/narrate.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import type { Refused } from '../helpers/verdicts/refused.js';
import { counted } from '../helpers/verdicts/requirement.js';
import { shellLine } from './terminal/text.js';

export type StoryLine = [label: string, text: string];

function refusedText({ actor, request, status, count, orMore, message }: Refused): string {
  const times = `${counted(count, 'time')}${orMore ? ' or more' : ''}`;
  return `${status}, ${times}, to the ${actor}: ${request}${message ? ` (${message})` : ''}`;
}

export function diagnosisLines({ diagnosis, failedThere = [], reason }: Finding): StoryLine[] {
  const { awaited, refused = [], broken = [], remedies = [] } = diagnosis ?? {};
  const labelled = (label: string, texts: string[]): StoryLine[] => texts.map((text) => [label, text]);
  const wait: StoryLine[] = awaited
    ? [
        ['awaited', `${awaited.goal}, for ${seconds(awaited.waitedMs)}`],
        ['last state', awaited.state],
        ...labelled('still held', awaited.held),
      ]
    : [];
  return [
    ...wait,
    ...labelled('refused', refused.map(refusedText)),
    ...labelled(
      'broke',
      broken.filter((text) => text !== reason),
    ),
    ...labelled('failed there', failedThere.length > 0 ? [failedThere.join(', ')] : []),
    ...labelled('remedy', remedies),
  ];
}

/** The command that plays the finding's own scenario once more. `again` holds the other arguments of its run. */
export function replayCommand({ requirement, schedule, select }: Finding, again: string[]): string {
  const selection = schedule ? ['--schedule', schedule, '--only', requirement] : (select ?? ['--only', requirement]);
  return shellLine(['nlc', 'run', ...again, ...selection]);
}
