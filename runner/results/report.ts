// `nlc report` and `nlc check`: judging saved runs again.
import { copyFileSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { hasOwnFolder } from '../../helpers/history/reader.js';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { allureFolder, mergedFolder, runPath } from '../../reports/layout.js';
import { assertMergeable } from '../../reports/merge.js';
import { buildReport, type Report } from '../../reports/report.js';
import { changedEvidence, hasReports, type Verification, verify } from '../../reports/verify.js';
import { writeReports } from '../../reports/write-reports.js';
import { type Catalogue, loadCatalogue } from '../catalogue.js';
import type { ReportOptions, SuiteOptions } from '../options.js';
import { rewriteReports } from './conclude.js';
import { prepareOutFolder } from './folder.js';
import { explainFullDisk } from './full-disk.js';
import { judgeSavedRun, readRuns } from './read.js';

const isSame = (a: string, b: string): boolean => existsSync(a) && realpathSync(a) === realpathSync(b);

/** Writing to `out` replaces the run that it holds, which must not be one that is being read. */
export function assertSpared(out: string, inputs: string[]): void {
  if (!existsSync(out)) return;
  const merged = join(realpathSync(out), mergedFolder) + sep;
  const lost = inputs.find((input) => isSame(out, input) || realpathSync(input).startsWith(merged));
  if (lost) throw new SetupError(`--out ${out} would replace ${lost}, which is being read. Name another folder.`);
}

/** Pairs of a file of evidence, and its path in the new folder. */
const copiesOf = (runs: SavedRun[]): [string, string][] =>
  runs.flatMap(({ folder, digests }, index) =>
    // An input may be results/latest, which is about to point elsewhere.
    Object.keys(digests).map((file): [string, string] => [
      join(realpathSync(folder), file),
      runPath(index, runs.length) + file,
    ]),
  );

export function copyRuns(runs: SavedRun[], out: string | undefined): string {
  const copies = copiesOf(runs);
  for (const run of runs) run.folder = realpathSync(run.folder);
  const folder = prepareOutFolder(
    out,
    copies.map(([, copy]) => dirname(copy)).filter((path) => path !== '.'),
  );
  for (const [file, copy] of copies) {
    mkdirSync(dirname(join(folder, copy)), { recursive: true });
    copyFileSync(file, join(folder, copy));
  }
  return folder;
}

/** Warns if the evidence has changed since the folder's reports were written. */
export function readUnchanged(folder: string, catalogue: Catalogue, warn: (message: string) => void): SavedRun[] {
  const runs = readRuns(folder, catalogue, warn);
  changedEvidence(folder, runs).forEach((change) => warn(`in ${folder}, ${change}`));
  return runs;
}

export async function reportOn(
  folders: string[],
  { out, against, suite }: ReportOptions,
  warn: (message: string) => void,
): Promise<{ folder: string; report: Report; earlier?: Report }> {
  const catalogue = await loadCatalogue(suite);
  const runs = folders.flatMap((folder) => readUnchanged(folder, catalogue, warn));
  assertMergeable(runs);
  const earlier = against === undefined ? undefined : judgeSavedRun(against, catalogue, warn);
  const report = buildReport(catalogue.requirements, runs);

  let folder = folders.length === 1 ? folders[0] : undefined;
  if (folder === undefined || (out !== undefined && !isSame(out, folder))) {
    if (out !== undefined) assertSpared(out, against === undefined ? folders : [...folders, against]);
    folder = copyRuns(runs, out);
  }
  await (hasOwnFolder(folder, allureFolder) ? rewriteReports : writeReports)(folder, report, runs, warn).catch(
    explainFullDisk(folder),
  );
  return { folder, report, earlier };
}

/** `verification` is absent when the folder has no reports to compare with. */
export async function checkRun(
  folder: string,
  { suite }: SuiteOptions,
  warn: (message: string) => void,
): Promise<{ report: Report; verification?: Verification; exitCode: number }> {
  const catalogue = await loadCatalogue(suite);
  const runs = readRuns(folder, catalogue, warn);
  const report = buildReport(catalogue.requirements, runs);
  const verification = hasReports(folder) ? verify(folder, catalogue.requirements, runs, report) : undefined;
  if (!verification?.differences.length) return { report, verification, exitCode: report.exitCode };
  return { report, verification, exitCode: verification.onlyCutOff ? report.exitCode || 3 : 2 };
}
