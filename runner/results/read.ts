import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasOwnFolder } from '../../helpers/history/reader.js';
import { catalogueVersionOf, planFile, readRun, type SavedRun } from '../../helpers/history/saved-run.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { suiteOf } from '../../helpers/verdicts/requirement.js';
import { runPath } from '../../reports/layout.js';
import { assertMergeable } from '../../reports/merge.js';
import { buildReport, type Report } from '../../reports/report.js';
import type { Catalogue } from '../catalogue.js';

type Warn = (message: string) => void;

/** Judged without one of its requirements, a run that failed could pass. */
function readKnownRun(folder: string, { requirements, replaced = [] }: Catalogue, warn: Warn): SavedRun {
  const run = readRun(folder, warn);
  const { plan } = run;
  const planned = Object.keys(plan.requirements);
  // A suite of the user's may have the name of a newer built-in one, and even its ids.
  const hadBuiltIn = (suite: string, since = 1): boolean =>
    since <= catalogueVersionOf(plan) && !plan.replacedSuites?.includes(suite);
  const hidden = replaced.find(({ name, requirements: all }) =>
    all.some(({ id, since }) => planned.includes(id) && hadBuiltIn(name, since)),
  );
  if (hidden)
    throw new SetupError(
      `${folder} was run with the built-in suite ${hidden.name}, not with yours of that name. Leave its --suite out.`,
    );
  const known = requirements.filter(
    ({ id, since }) => hadBuiltIn(suiteOf(id), since) || replaced.some(({ name }) => name === suiteOf(id)),
  );
  const unknown = planned.filter((id) => !known.some((requirement) => requirement.id === id));
  if (unknown.length === 0) return run;
  const named = unknown.slice(0, 3).join(', ') + (unknown.length > 3 ? ` and ${unknown.length - 3} more` : '');
  throw new SetupError(
    `${folder} has requirements that nlc does not know: ${named}. Give the run's --suite FILE again, or upgrade nlc if it had none.`,
  );
}

/** The one run in a folder, or the runs that were merged into it. */
export function readRuns(folder: string, catalogue: Catalogue, warn: Warn = () => undefined): SavedRun[] {
  const merged: SavedRun[] = [];
  const next = (): string => runPath(merged.length, Infinity);
  while (existsSync(join(folder, next())) && !existsSync(join(folder, planFile)) && hasOwnFolder(folder, next()))
    merged.push(readKnownRun(join(folder, next()), catalogue, warn));
  if (merged.length === 0) return [readKnownRun(folder, catalogue, warn)];
  assertMergeable(merged);
  return merged;
}

export function judgeSavedRun(folder: string, catalogue: Catalogue, warn?: Warn): Report {
  return buildReport(catalogue.requirements, readRuns(folder, catalogue, warn));
}
