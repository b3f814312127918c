import { join } from 'node:path';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import { allureFolder } from '../../reports/layout.js';
import { buildReport, type Report } from '../../reports/report.js';
import { writeReports } from '../../reports/write-reports.js';
import type { Catalogue } from '../catalogue.js';
import type { Control, RunListener, RunResult } from '../listener.js';
import { explainFullDisk } from './full-disk.js';
import { ownAllureResults, removeFiles } from './own-files.js';
import { readRuns } from './read.js';

/** Also replaces nlc's own among the folder's Allure results. */
export async function rewriteReports(
  folder: string,
  report: Report,
  runs: SavedRun[],
  warn: RunListener['warn'],
): Promise<void> {
  removeFiles(folder, ownAllureResults(folder));
  await writeReports(folder, report, runs, (message) => warn?.(message), join(folder, allureFolder));
}

/** Judges what a run has saved, and writes its reports. A run that was cut short never exits with 0. */
export async function conclude(
  folder: string,
  catalogue: Catalogue,
  { signal, listener }: Control<Pick<RunListener, 'concluded' | 'warn'>>,
  notUndone: string[] = [],
): Promise<RunResult> {
  const interrupted = signal.aborted;
  const runs = readRuns(folder, catalogue);
  const report = buildReport(catalogue.requirements, runs);
  await rewriteReports(folder, report, runs, listener.warn).catch(explainFullDisk(folder));
  const exitCode = report.exitCode === 0 && (interrupted || notUndone.length > 0) ? 3 : report.exitCode;
  const result = { folder, report, exitCode, interrupted, notUndone } as const;
  listener.concluded?.(result);
  return result;
}
