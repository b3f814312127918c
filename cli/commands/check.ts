import { counted } from '../../helpers/verdicts/requirement.js';
import { reportFiles } from '../../reports/layout.js';
import { buildReport } from '../../reports/report.js';
import { failureStories } from '../../reports/terminal/failure.js';
import { summary } from '../../reports/terminal/summary.js';
import { mark, plain } from '../../reports/terminal/text.js';
import { hasReports, verify } from '../../reports/verify.js';
import { digestCaveat } from '../../reports/wording.js';
import { requirements } from '../../suites/catalogue.js';
import { readRuns, warn } from '../saved-run.js';

export function check(folder: string): number {
  const runs = readRuns(folder);
  const report = buildReport(requirements, runs);
  const verification = hasReports(folder) ? verify(folder, requirements, runs, report) : undefined;

  for (const story of failureStories(report)) console.log(`${story}\n`);
  console.log(summary(report));
  if (!verification) {
    warn(`${folder} has no ${reportFiles.json} to compare with. nlc report writes one.`);
    return report.exitCode;
  }
  const { differences, onlyCutOff } = verification;
  if (differences.length === 0) {
    const files = counted(Object.keys(report.digests).length, 'file');
    console.log(`\n${mark('pass')} The reports agree with the ${files} of evidence. ${digestCaveat}`);
    return report.exitCode;
  }
  console.error(['', ...differences.map((difference) => `${mark('fail')} ${plain(difference)}`)].join('\n'));
  console.error(`nlc: ${plain(folder)} does not agree with itself. Restore it from a copy, or run again.`);
  return onlyCutOff ? report.exitCode || 3 : 2;
}
