import { lstatSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { hasOwnFolder } from '../../helpers/history/reader.js';
import {
  isEvidence,
  type Plan,
  planFile,
  plannedScenarios,
  scenarioPath,
  writePlan,
} from '../../helpers/history/saved-run.js';
import { makeFolder, removeFile, whyReadOnly } from '../../helpers/system/disk.js';
import { birthOf } from '../../helpers/system/processes.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { allureFolder, clusterLogsFolder, explorationFile, mergedFolder, reportFiles } from '../../reports/layout.js';
import { explainFullDisk } from './full-disk.js';
import { ownFiles, removeFiles } from './own-files.js';

const topFiles = [explorationFile, planFile, ...Object.values(reportFiles)];
const topFolders = [clusterLogsFolder, allureFolder, mergedFolder, 'scenarios'];

function newResultsFolder(): string {
  makeFolder('results');
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
  const folder = mkdtempSync(join('results', `${time}-`));
  claim(folder);
  try {
    const latest = join('results', 'latest');
    if (lstatSync(latest, { throwIfNoEntry: false })?.isSymbolicLink()) removeFile(latest);
    symlinkSync(basename(folder), latest);
  } catch {
    // The link is a convenience, and another run may be setting it right now. A file of that name is the user's.
  }
  return folder;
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

/** Lets another process write to the folder before this one has ended. */
export function releaseOutFolder(folder: string): void {
  const own = resolve(folder, claimOf(process.pid));
  if (claims.delete(own)) rmSync(own, { force: true });
}

/** What the user has where the run would write. A history or a log in a scenario's folder would pass for evidence. */
function inTheWay(folder: string, own: Set<string>, subfolders: string[]): string[] {
  const evidence = [...new Set(subfolders)]
    .filter((path) => hasOwnFolder(folder, path))
    .flatMap((path) =>
      readdirSync(join(folder, path))
        .filter(isEvidence)
        .map((name) => join(path, name)),
    );
  // Where no run has been, such a folder has another purpose.
  const names = [...topFiles, ...(own.size === 0 ? topFolders : []), ...evidence];
  for (const name of topFolders) hasOwnFolder(folder, name);
  return names.filter((name) => lstatSync(join(folder, name), { throwIfNoEntry: false }) && !own.has(name));
}

/** An earlier run in the folder is replaced, unless it is still going. Nothing else in it is touched. `subfolders` are those that will get evidence. */
export function prepareOutFolder(folder: string | undefined, subfolders: string[] = []): string {
  try {
    if (folder === undefined) return newResultsFolder();
    makeFolder(folder);
    claim(folder);
    const own = ownFiles(folder);
    const taken = inTheWay(folder, new Set(own.map((path) => relative(folder, path))), subfolders);
    if (taken.length > 0) throw new Error(`it holds ${taken.join(' and ')}, which nlc did not write`);
    removeFiles(folder, own);
    return folder;
  } catch (error) {
    if (folder !== undefined) releaseOutFolder(folder);
    throw new SetupError(
      `Cannot write the results to ${folder ?? 'results/'}: ${whyReadOnly(error) ?? messageOf(error)}. Name another folder with --out.`,
    );
  }
}

/** Returns the folder, with the plan in it. */
export function beginResults(out: string | undefined, plan: Plan): string {
  const folder = prepareOutFolder(out, plannedScenarios(plan).map(scenarioPath));
  try {
    writePlan(folder, plan);
  } catch (error) {
    explainFullDisk(folder)(error);
  }
  return folder;
}
