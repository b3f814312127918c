import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { planFile, readRun, type SavedRun } from '../helpers/history/saved-run.js';
import { runPath } from '../reports/layout.js';
import { assertMergeable } from '../reports/merge.js';
import { buildReport, type Report } from '../reports/report.js';
import { plain } from '../reports/terminal/text.js';
import { requirements } from '../suites/catalogue.js';

export const warn = (warning: string): void => console.error(`warning: ${plain(warning)}`);

/** The one run in a folder, or the runs that were merged into it. */
export function readRuns(folder: string): SavedRun[] {
  const merged: SavedRun[] = [];
  const next = (): string => join(folder, runPath(merged.length, Infinity));
  while (!existsSync(join(folder, planFile)) && existsSync(next())) merged.push(readRun(next(), warn));
  if (merged.length === 0) return [readRun(folder, warn)];
  assertMergeable(merged);
  return merged;
}

export function judgeSavedRun(folder: string): Report {
  return buildReport(requirements, readRuns(folder));
}
