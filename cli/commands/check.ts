import { failureStory } from '../../reports/terminal/failure.js';
import { summary } from '../../reports/terminal/summary.js';
import { judgeSavedRun } from '../saved-run.js';

export function check(folder: string): number {
  const report = judgeSavedRun(folder);
  for (const { findings } of report.requirements) {
    const failure = findings.find(({ verdict }) => verdict === 'fail');
    if (failure) console.log(`${failureStory(failure, report.again)}\n`);
  }
  console.log(summary(report));
  return report.exitCode;
}
