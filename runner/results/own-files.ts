// Which files in a folder a run of nlc wrote. Nothing else there is ever removed.
import { existsSync, lstatSync, readdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import {
  forEachLine,
  hasOwnFolder,
  maxLineBytes,
  parseStored,
  readStored,
  withStored,
} from '../../helpers/history/reader.js';
import { historyFile, type Plan, planFile, readPlan, sha256 } from '../../helpers/history/saved-run.js';
import { removeFile } from '../../helpers/system/disk.js';
import {
  allureFolder,
  allureHost,
  clusterLogsFolder,
  explorationFile,
  mergedFolder,
  reportFiles,
} from '../../reports/layout.js';
import { scheduleFile } from '../explore/schedule.js';

const listingFile = '.nlc-files.json';

/** Undefined for a file that is missing, or is anything else. */
function parsed<T>(schema: z.ZodType<T>, read: () => Buffer | string): T | undefined {
  try {
    return parseStored(schema, read().toString(), '');
  } catch {
    return undefined;
  }
}

const parsedFile = <T>(schema: z.ZodType<T>, path: string): T | undefined => parsed(schema, () => readStored(path));

/** The paths of the folders in a folder. Links are not among them. */
function foldersIn(folder: string): string[] {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [join(folder, entry.name)] : [],
  );
}

const headerSchema = z.object({
  format: z.literal('nlc-history'),
  scenario: z.object({ id: z.string(), watches: z.unknown().optional() }),
  roles: z.record(z.string(), z.unknown()),
});
const startSchema = z.object({ type: z.literal('process'), what: z.literal('started'), detail: z.string() });

/** A history names its logs. One that lies under another scenario's name is the user's copy. */
export function ownScenarioFiles(folder: string): string[] {
  const path = join(folder, historyFile);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  // A run was killed, or its disk was full, before the header.
  if (stats.size === 0) return [path];
  const header = parsed(headerSchema, () =>
    withStored(path, (read) => read(0, maxLineBytes).toString().split('\n', 1)[0] ?? ''),
  );
  if (header?.scenario.id !== `${basename(dirname(folder))}/${basename(folder)}`) return [];
  const logs = new Set<string | undefined>();
  forEachLine(path, (line) => line.includes('"started"') && logs.add(parsed(startSchema, () => line)?.detail));
  const roleLogs = Object.keys(header.roles).map((role) => `${role}.log`);
  const names = [historyFile, ...logs, ...roleLogs, ...(header.scenario.watches ? [scheduleFile] : [])];
  return readdirSync(folder).flatMap((name) => (names.includes(name) ? [join(folder, name)] : []));
}

const resultSchema = z.looseObject({
  uuid: z.string(),
  labels: z.array(z.object({ name: z.string(), value: z.string() })),
});
const containerSchema = z.object({ children: z.array(z.string()) });

/** The user's other tests may report to the same folder. */
export function ownAllureResults(run: string): string[] {
  if (!hasOwnFolder(run, allureFolder)) return [];
  const folder = join(run, allureFolder);
  const names = readdirSync(folder);
  const mentioned = new Set<string>();
  const results = names.filter((name) => {
    const result = name.endsWith('-result.json') ? parsedFile(resultSchema, join(folder, name)) : undefined;
    if (!result?.labels.some(({ name: label, value }) => label === allureHost.name && value === allureHost.value))
      return false;
    // Steps nest, and any of them may have attachments.
    JSON.stringify(
      result,
      (key, value: unknown) => (key === 'source' && mentioned.add(String(value)) && value) || value,
    );
    return mentioned.add(result.uuid);
  });
  const isOwnContainer = (name: string): boolean =>
    name.endsWith('-container.json') &&
    parsedFile(containerSchema, join(folder, name))?.children.some((child) => mentioned.has(child)) === true;
  return [...results, ...names.filter((name) => mentioned.has(name) || isOwnContainer(name))].map((name) =>
    join(folder, name),
  );
}

const filesUnder = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
        lstatSync(join(folder, path)).isFile(),
      )
    : [];

/** Another program writes the cluster's logs, so what it adds is listed. */
export async function withListing(folder: string, write: () => Promise<unknown>): Promise<void> {
  const before = new Set(filesUnder(folder));
  await write().finally(() => {
    const added = filesUnder(folder).filter((path) => !before.has(path));
    if (added.length > 0) writeFileSync(join(folder, listingFile), JSON.stringify(added));
  });
}

function ownClusterLogs(run: string): string[] {
  if (!hasOwnFolder(run, clusterLogsFolder)) return [];
  const folder = join(run, clusterLogsFolder);
  const listed = parsedFile(z.array(z.string()), join(folder, listingFile));
  if (!listed) return [];
  const isListed = (path: string): boolean =>
    [...listed, listingFile].includes(path) && hasOwnFolder(folder, dirname(path));
  return filesUnder(folder)
    .filter(isListed)
    .map((path) => join(folder, path));
}

const reportSchema = z.object({
  suiteVersion: z.string(),
  digests: z.record(z.string(), z.string()),
  reports: z.record(z.string(), z.string()).optional(),
});

/** A report that was edited since is the user's now. */
function ownReports(run: string): string[] {
  const report = parsedFile(reportSchema, join(run, reportFiles.json));
  if (!report) return [];
  const isOwn = (file: string): boolean =>
    lstatSync(join(run, file), { throwIfNoEntry: false })?.isFile() === true &&
    (file === reportFiles.json || !report.reports || report.reports[file] === sha256(readStored(join(run, file))));
  return Object.values(reportFiles)
    .filter(isOwn)
    .map((file) => join(run, file));
}

function planIn(folder: string): Plan | undefined {
  try {
    return readPlan(folder);
  } catch {
    return undefined;
  }
}

/** Empty when the folder holds no run. */
export function ownFiles(folder: string): string[] {
  const plan = planIn(folder);
  const merged = foldersIn(join(folder, mergedFolder))
    .filter((path) => /^\d+$/.test(basename(path)))
    .flatMap(ownFiles);
  if (!plan && merged.length === 0) return [];
  return [
    ...merged,
    ...foldersIn(join(folder, 'scenarios')).flatMap(foldersIn).flatMap(ownScenarioFiles),
    ...ownAllureResults(folder),
    ...ownClusterLogs(folder),
    ...ownReports(folder),
    ...(plan?.trials ? [join(folder, explorationFile)] : []),
    // Last, so that a removal that breaks off can be finished.
    ...(plan ? [join(folder, planFile)] : []),
  ];
}

/** Also removes the folders inside `root` that this leaves empty. */
export function removeFiles(root: string, files: string[]): void {
  for (const file of files) {
    removeFile(file);
    for (
      let folder = dirname(file);
      resolve(folder) !== resolve(root) && existsSync(folder) && readdirSync(folder).length === 0;
      folder = dirname(folder)
    )
      rmdirSync(folder);
  }
}
