import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { PlacedFinding } from '../../helpers/verdicts/judge.js';
import { counted } from '../../helpers/verdicts/requirement.js';
import { clock } from '../page/model.js';
import type { Report } from '../report.js';
import { diagnosisLines, replayCommand } from '../story.js';
import { having } from '../wording.js';
import { mark, paint, plain, plainLines } from './text.js';

const mostDoubts = 4;

/** Tells a verdict that did not pass so that it can be followed without the source at hand. `folder` is that of the run. */
export function failureStory(finding: Finding, again: string[], folder = ''): string {
  const { requirement, scenario, verdict, reason, evidence = [], logEnd } = finding;
  const width = Math.max(0, ...evidence.map(({ actor }) => actor.length));
  // The diagnosis of an inconclusive one says all that its events do.
  const lines = (verdict === 'fail' ? evidence : []).map(({ ms, actor, text, note }) => {
    const time = clock(ms).padStart(10);
    return `${paint('dim', time)}  ${plain(actor.padEnd(width))}  ${plain(text)}${note ? `   ${paint('red', plain(note))}` : ''}`;
  });
  const indented = (text: string): string => plainLines(text).replaceAll('\n', '\n    ');
  return [
    `${mark(verdict)} ${paint('bold', requirement)}   ${verdict === 'fail' ? plain(reason) : indented(reason)}`,
    ...lines,
    ...diagnosisLines(finding).map(([label, text]) => `  ${label}: ${indented(text)}`),
    paint('dim', `  in: ${plain(scenario)}`),
    `  again: ${plain(replayCommand(finding, again))}`,
    ...(logEnd ? [`  log: ${plain(join(folder, logEnd.path))}`] : []),
    ...(logEnd?.lines ?? []).map((line) => paint('dim', `    | ${indented(line)}`)),
  ].join('\n');
}

/** Returns the function that leaves out the lines of a log which an earlier finding has shown. */
export function eachLogOnce(): <F extends Finding>(finding: F) => F {
  const shown = new Set<string>();
  return (finding) => {
    const { logEnd } = finding;
    if (logEnd && shown.has(logEnd.path)) return { ...finding, logEnd: { ...logEnd, lines: [] } };
    if (logEnd) shown.add(logEnd.path);
    return finding;
  };
}

const storyIn = ({ runs }: Report, finding: PlacedFinding, folder?: string): string =>
  failureStory(finding, runs[finding.run]?.again ?? [], folder);

/** The story of each requirement's first failure. */
export function failureStories(report: Report, folder?: string): string[] {
  return report.requirements
    .flatMap(({ findings }) => having(findings, 'fail').slice(0, 1))
    .map(eachLogOnce())
    .map((failure) => storyIn(report, failure, folder));
}

/** For each inconclusive requirement, the first finding that comes from a history. */
export function doubtsOf({ requirements }: Report): PlacedFinding[] {
  return having(requirements, 'inconclusive').flatMap(
    ({ findings }) => having(findings, 'inconclusive').find(({ select }) => select) ?? [],
  );
}

/** The stories of the first few, one for a scenario: a target that does nothing has the same story everywhere. */
export function doubtStories(report: Report, folder?: string): string[] {
  const doubts = doubtsOf(report);
  const told = doubts
    .filter((doubt) => doubt === doubts.find(({ run, scenario }) => run === doubt.run && scenario === doubt.scenario))
    .slice(0, mostDoubts);
  const rest = doubts.length - told.length;
  return [
    ...told.map((doubt) => storyIn(report, doubt, folder)),
    ...(rest > 0 ? [`The page tells of ${counted(rest, 'more inconclusive requirement')}.`] : []),
  ];
}

/** The same story for a file. */
export function colourlessStory(report: Report, failure: PlacedFinding): string {
  return stripVTControlCharacters(storyIn(report, failure));
}
