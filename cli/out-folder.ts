import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { messageOf, SetupError } from '../helpers/errors/setup-error.js';
import { planFile } from '../helpers/history/saved-run.js';
import { birthOf } from '../helpers/system/processes.js';
import { removeTree } from '../helpers/system/scratch.js';
import { mergedFolder, runPath, reportFiles } from '../reports/layout.js';

export const allureFolder = 'allure-results';
export const clusterLogsFolder = 'kind-logs';
export const explorationFile = 'exploration.json';
const ownEntries = [
  explorationFile,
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
  claim(folder);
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

const claimPrefix = '.nlc-writer-';
const claims = new Set<string>();
const claimOf = (pid: number): string => `${claimPrefix}${pid}-${birthOf(pid)?.replace(/\W/g, '')}`;

process.on('exit', () => claims.forEach((path) => rmSync(path, { force: true })));

/** Claims first and looks second, so that two runs that start together never both go on. */
function claim(folder: string): void {
  const own = claimOf(process.pid);
  writeFileSync(join(folder, own), '');
  claims.add(resolve(folder, own));
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(claimPrefix) && entry !== own)) {
    const pid = Number.parseInt(name.slice(claimPrefix.length));
    if (name === claimOf(pid)) throw new Error(`another nlc, process ${pid}, is writing there`);
    rmSync(join(folder, name), { force: true });
  }
}

/** An earlier run in the folder is replaced, unless it is still going. Nothing else in it is touched. */
export function prepareOutFolder(folder: string | undefined): string {
  try {
    if (folder === undefined) return newResultsFolder();
    mkdirSync(folder, { recursive: true });
    claim(folder);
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
