import { stripVTControlCharacters } from 'node:util';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { PlacedFinding } from '../../helpers/verdicts/judge.js';
import type { Report } from '../report.js';
import { againCommand } from '../wording.js';
import { mark, paint, plain } from './text.js';

/** Tells a failure so that it can be followed without the source at hand. */
export function failureStory(
  { requirement, scenario, reason, evidence = [], schedule }: Finding,
  again: string[],
): string {
  const start = evidence[0]?.ms ?? 0;
  const width = Math.max(0, ...evidence.map(({ actor }) => actor.length));
  const lines = evidence.map(({ ms, actor, text, note }) => {
    const time = `${((ms - start) / 1000).toFixed(2)} s`.padStart(10);
    return `${paint('dim', time)}  ${plain(actor.padEnd(width))}  ${plain(text)}${note ? `   ${paint('red', plain(note))}` : ''}`;
  });
  return [
    `${mark('fail')} ${paint('bold', requirement)}   ${plain(reason)}`,
    ...lines,
    paint('dim', `  in: ${plain(scenario)}`),
    `  again: ${plain(againCommand(again, requirement, schedule))}`,
  ].join('\n');
}

/** The story of each requirement's first failure. */
export function failureStories({ requirements, runs }: Report): string[] {
  return requirements
    .flatMap(({ findings }) => findings.find(({ verdict }) => verdict === 'fail') ?? [])
    .map((failure) => failureStory(failure, runs[failure.run]?.again ?? []));
}

/** The same story for a file. */
export function colourlessStory({ runs }: Report, failure: PlacedFinding): string {
  return stripVTControlCharacters(failureStory(failure, runs[failure.run]?.again ?? []));
}
