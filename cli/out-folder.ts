import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, SetupError } from '../helpers/errors/setup-error.js';
import { planFile } from '../helpers/history/saved-run.js';
import { removeTree } from '../helpers/system/scratch.js';
import { mergedFolder, runPath, reportFiles } from '../reports/layout.js';

export const allureFolder = 'allure-results';
export const clusterLogsFolder = 'kind-logs';
const ownEntries = [
  clusterLogsFolder,
  planFile,
  ...Object.values(reportFiles),
  allureFolder,
  mergedFolder,
  'scenarios',
];

function newResultsFolder(): string {
  mkdirSync('results', { recursive: true });
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  const folder = mkdtempSync(join('results', `${time}-`));
  try {
    rmSync(join('results', 'latest'), { force: true });
    symlinkSync(basename(folder), join('results', 'latest'));
  } catch {
    // The link is a convenience, and another run may be setting it right now.
  }
  return folder;
}

function holdsRun(folder: string): boolean {
  const plans = [join(folder, planFile), join(folder, runPath(0, 2), planFile)];
  return plans.some((plan) => existsSync(plan) && readFileSync(plan, 'utf8').includes('"nlc-run"'));
}

/** An earlier run in the folder is replaced. Nothing else in it is touched. */
export function prepareOutFolder(folder: string | undefined): string {
  try {
    if (folder === undefined) return newResultsFolder();
    mkdirSync(folder, { recursive: true });
    const taken = ownEntries.filter((entry) => existsSync(join(folder, entry)));
    if (taken.length > 0 && !holdsRun(folder))
      throw new Error(`it holds ${taken.join(' and ')}, which nlc did not write`);
    for (const entry of taken) removeTree(join(folder, entry));
    return folder;
  } catch (error) {
    throw new SetupError(
      `Cannot write the results to ${folder ?? 'results/'}: ${messageOf(error)}. Name another folder with --out.`,
    );
  }
}
