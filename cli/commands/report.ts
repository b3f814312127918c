import { copyFileSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { SetupError } from '../../helpers/errors/setup-error.js';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import { changesBetween } from '../../reports/compare.js';
import { mergedFolder, runPath } from '../../reports/layout.js';
import { assertMergeable } from '../../reports/merge.js';
import { buildReport } from '../../reports/report.js';
import { failureStories } from '../../reports/terminal/failure.js';
import { summary, whereToLook } from '../../reports/terminal/summary.js';
import { plain } from '../../reports/terminal/text.js';
import { changedEvidence } from '../../reports/verify.js';
import { writeReports } from '../../reports/write-reports.js';
import { requirements } from '../../suites/catalogue.js';
import type { ReportOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';
import { judgeSavedRun, readRuns, warn } from '../saved-run.js';

const isSame = (a: string, b: string): boolean => existsSync(a) && realpathSync(a) === realpathSync(b);

/** Writing to `out` replaces the run that it holds, which must not be one that is being read. */
function assertSpared(out: string, inputs: string[]): void {
  if (!existsSync(out)) return;
  const merged = join(realpathSync(out), mergedFolder) + sep;
  const lost = inputs.find((input) => isSame(out, input) || realpathSync(input).startsWith(merged));
  if (lost) throw new SetupError(`--out ${out} would replace ${lost}, which is being read. Name another folder.`);
}

function copyRuns(runs: SavedRun[], out: string): void {
  for (const [index, { folder, digests }] of runs.entries()) {
    for (const file of Object.keys(digests)) {
      const copy = join(out, runPath(index, runs.length), file);
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(join(folder, file), copy);
    }
  }
}

export async function report(folders: string[], { out, against }: ReportOptions): Promise<number> {
  const runs = folders.flatMap((folder) => {
    const own = readRuns(folder);
    changedEvidence(folder, own).forEach((change) => warn(`in ${folder}, ${change}`));
    return own;
  });
  assertMergeable(runs);
  const earlier = against === undefined ? undefined : judgeSavedRun(against);
  const judged = buildReport(requirements, runs);

  let folder = folders.length === 1 ? folders[0] : undefined;
  if (folder === undefined || (out !== undefined && !isSame(out, folder))) {
    if (out !== undefined) assertSpared(out, against === undefined ? folders : [...folders, against]);
    // An input may be results/latest, which is about to point elsewhere.
    for (const run of runs) run.folder = realpathSync(run.folder);
    folder = prepareOutFolder(out);
    copyRuns(runs, folder);
  }
  await writeReports(folder, judged, runs, warn);

  for (const story of failureStories(judged)) console.log(`${story}\n`);
  console.log(`${summary(judged)}\n${whereToLook(folder)}`);
  if (earlier) {
    const changes = changesBetween(earlier, judged).map((change) => `  ${change}`);
    const heading = changes.length > 0 ? `Changes since ${against}:` : `Nothing changed since ${against}.`;
    console.log(['', heading, ...changes].map(plain).join('\n'));
  }
  return judged.exitCode;
}
