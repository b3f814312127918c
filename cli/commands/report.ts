import { join } from 'node:path';
import { counted } from '../../helpers/verdicts/requirement.js';
import { changesBetween } from '../../reports/compare.js';
import { matrixFiles } from '../../reports/layout.js';
import { doubtStories, failureStories } from '../../reports/terminal/failure.js';
import { summary, whereToLook } from '../../reports/terminal/summary.js';
import { plain } from '../../reports/terminal/text.js';
import type { ReportOptions } from '../../runner/options.js';
import { reportOn } from '../../runner/results/report.js';
import { warn } from '../narrator.js';

/** A comparison is no gate, so its exit code is 0 whatever the verdicts. */
async function compare(folders: string[], options: ReportOptions): Promise<number> {
  const { writeMatrix } = await import('../../runner/results/matrix.js');
  const { folder, matrix } = await writeMatrix(folders, options, warn);
  console.log(
    `${counted(matrix.requirements.length, 'requirement')} by ${counted(matrix.columns.length, 'implementation')}`,
  );
  console.log(
    plain(
      `Matrix: ${Object.values(matrixFiles)
        .map((file) => join(folder, file))
        .join(' and ')}`,
    ),
  );
  return 0;
}

export async function report(folders: string[], options: ReportOptions): Promise<number> {
  if (options.matrix) return compare(folders, options);
  const { against } = options;
  const { folder, report: judged, earlier } = await reportOn(folders, options, warn);
  for (const story of [...failureStories(judged, folder), ...doubtStories(judged, folder)]) console.log(`${story}\n`);
  console.log(`${summary(judged)}\n${whereToLook(folder)}`);
  if (earlier) {
    const changes = changesBetween(earlier, judged).map((change) => `  ${change}`);
    const heading = changes.length > 0 ? `Changes since ${against}:` : `Nothing changed since ${against}.`;
    console.log(['', heading, ...changes].map(plain).join('\n'));
  }
  return judged.exitCode;
}
