import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../helpers/errors/setup-error.js';
import { planFile, readRun, type SavedRun } from '../helpers/history/saved-run.js';
import { runPath } from '../reports/layout.js';
import { assertMergeable } from '../reports/merge.js';
import { buildReport, type Report } from '../reports/report.js';
import { plain } from '../reports/terminal/text.js';
import { requirements } from '../suites/catalogue.js';

export const warn = (warning: string): void => console.error(`warning: ${plain(warning)}`);

/** Judged without one of its requirements, a run that failed could pass. */
function readKnownRun(folder: string): SavedRun {
  const run = readRun(folder, warn);
  const unknown = Object.keys(run.plan.requirements).filter((id) => !requirements.some((known) => known.id === id));
  if (unknown.length === 0) return run;
  const named = unknown.slice(0, 3).join(', ') + (unknown.length > 3 ? ` and ${unknown.length - 3} more` : '');
  throw new SetupError(
    `${folder} has requirements that nlc does not know: ${named}. Give the run's --suite FILE again, or upgrade nlc if it had none.`,
  );
}

/** The one run in a folder, or the runs that were merged into it. */
export function readRuns(folder: string): SavedRun[] {
  const merged: SavedRun[] = [];
  const next = (): string => join(folder, runPath(merged.length, Infinity));
  while (!existsSync(join(folder, planFile)) && existsSync(next())) merged.push(readKnownRun(next()));
  if (merged.length === 0) return [readKnownRun(folder)];
  assertMergeable(merged);
  return merged;
}

export function judgeSavedRun(folder: string): Report {
  return buildReport(requirements, readRuns(folder));
}
