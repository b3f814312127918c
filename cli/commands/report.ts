import { changesBetween } from '../../reports/compare.js';
import { failureStories } from '../../reports/terminal/failure.js';
import { summary, whereToLook } from '../../reports/terminal/summary.js';
import { plain } from '../../reports/terminal/text.js';
import type { ReportOptions } from '../../runner/options.js';
import { reportOn } from '../../runner/results/report.js';
import { warn } from '../narrator.js';

export async function report(folders: string[], options: ReportOptions): Promise<number> {
  const { against } = options;
  const { folder, report: judged, earlier } = await reportOn(folders, options, warn);
  for (const story of failureStories(judged)) console.log(`${story}\n`);
  console.log(`${summary(judged)}\n${whereToLook(folder)}`);
  if (earlier) {
    const changes = changesBetween(earlier, judged).map((change) => `  ${change}`);
    const heading = changes.length > 0 ? `Changes since ${against}:` : `Nothing changed since ${against}.`;
    console.log(['', heading, ...changes].map(plain).join('\n'));
  }
  return judged.exitCode;
}
