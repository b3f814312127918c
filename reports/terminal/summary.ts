import { seconds } from '../../helpers/history/narrate.js';
import type { RequirementResult } from '../../helpers/verdicts/judge.js';
import type { Report } from '../report.js';
import { mark, paint, plain } from './text.js';

function remark({ verdict, counted, expectedFailure, failedAsExpected }: RequirementResult): string {
  if (failedAsExpected) return ` (expected: ${expectedFailure})`;
  if (verdict === 'pass' && expectedFailure !== undefined)
    return ' (listed under expectedFailures, but passes: remove it there)';
  return verdict !== 'pass' && !counted ? ' (extended: does not count towards the exit code)' : '';
}

function skippedLines(results: RequirementResult[]): string[] {
  const skipped = results.filter(({ verdict }) => verdict === 'skipped');
  return [...new Set(skipped.map(({ reason }) => reason))].map(
    (reason) =>
      `${mark('skipped')} ${paint('dim', `${skipped.filter((result) => result.reason === reason).length} skipped: ${plain(reason)}`)}`,
  );
}

export function summary({ requirements, profiles, scenarios }: Report): string {
  const judged = requirements.filter(({ verdict }) => verdict !== 'skipped');
  const width = Math.max(...judged.map(({ id }) => id.length));
  const count = (verdict: string): number => requirements.filter((result) => result.verdict === verdict).length;
  const timings = new Set(
    scenarios.map(({ timing }) => `settle ${seconds(timing.settleMs)}, progress ${seconds(timing.progressMs)}`),
  );
  const unfired = scenarios.flatMap(({ faultsNotFired }) => faultsNotFired).length;
  return [
    ...judged.map(
      (result) => `${mark(result.verdict)} ${result.id.padEnd(width)}  ${plain(result.reason + remark(result))}`,
    ),
    ...skippedLines(requirements),
    '',
    ...profiles
      .filter(({ suite, role }) => judged.some((result) => result.suite === suite && result.role === role))
      .map(({ suite, role, result }) => `${suite}:${role} is ${paint('bold', result)}`),
    ...(timings.size > 0 ? [paint('dim', `Timing: ${[...timings].join('; ')}`)] : []),
    ...(unfired > 0 ? [paint('dim', `Optional faults that did not fire: ${unfired}, listed in report.json`)] : []),
    `Requirements: ${count('pass')} pass, ${count('fail')} fail, ${count('inconclusive')} inconclusive, ${count('skipped')} skipped`,
  ].join('\n');
}
