import { counted } from '../../helpers/verdicts/requirement.js';
import { reportFiles } from '../../reports/layout.js';
import { doubtStories, failureStories } from '../../reports/terminal/failure.js';
import { summary } from '../../reports/terminal/summary.js';
import { mark, plain } from '../../reports/terminal/text.js';
import { digestCaveat } from '../../reports/wording.js';
import type { SuiteOptions } from '../../runner/options.js';
import { checkRun } from '../../runner/results/report.js';
import { warn } from '../narrator.js';

export async function check(folder: string, options: SuiteOptions): Promise<number> {
  const { report, verification, exitCode } = await checkRun(folder, options, warn);
  for (const story of [...failureStories(report, folder), ...doubtStories(report, folder)]) console.log(`${story}\n`);
  console.log(summary(report));
  if (!verification) warn(`${folder} has no ${reportFiles.json} to compare with. nlc report writes one.`);
  else if (verification.differences.length === 0) {
    const files = counted(Object.keys(report.digests).length, 'file');
    console.log(`\n${mark('pass')} The reports agree with the ${files} of evidence. ${digestCaveat}`);
  } else {
    console.error(
      ['', ...verification.differences.map((difference) => `${mark('fail')} ${plain(difference)}`)].join('\n'),
    );
    console.error(`nlc: ${plain(folder)} does not agree with itself. Restore it from a copy, or run again.`);
  }
  return exitCode;
}
