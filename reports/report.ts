import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Header } from '../helpers/history/events.js';
import { removeFile } from '../helpers/system/disk.js';
import type { History } from '../helpers/history/history.js';
import { newestCatalogueOf, type Plan, type SavedRun, scenarioPath } from '../helpers/history/saved-run.js';
import { faultsNotFired } from '../helpers/verdicts/finding.js';
import { isLive, type Judgement, judgeTogether } from '../helpers/verdicts/judge.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import { withExplanations } from './explain.js';
import { reportFiles, runPath } from './layout.js';
import { rightsIn, type RoleRights } from './rights.js';

export interface RunSummary extends Pick<
  Plan,
  'startedAt' | 'seed' | 'cluster' | 'level' | 'again' | 'catalogueVersion' | 'settings'
> {
  /** Such as `2/4`. */
  shard?: string;
}

export interface ScenarioSummary extends Pick<Header, 'cluster' | 'roles' | 'timing' | 'limits'> {
  id: string;
  title: string;
  /** The position of its run in `runs`. */
  run: number;
  /** The folder of its history and logs. */
  path: string;
  durationMs: number;
  incomplete?: string;
  /** Faults on a mechanism that the target does not use. */
  faultsNotFired: string[];
}

export interface Report extends Judgement, Pick<Plan, 'suiteVersion' | 'target' | 'replacedSuites'> {
  version: 1;
  /** The version of the requirements that the runs are held to. A report that has none is of version 1. */
  catalogueVersion?: number;
  runs: RunSummary[];
  rights?: RoleRights[];
  scenarios: ScenarioSummary[];
  /** The SHA-256 of each plan, history and log. */
  digests: Record<string, string>;
  /** The SHA-256 of each report that was made from this one. */
  reports?: Record<string, string>;
}

function runSummary({
  plan: { startedAt, seed, cluster, level, again, shard, catalogueVersion, settings },
}: SavedRun): RunSummary {
  return {
    startedAt,
    seed,
    cluster,
    level,
    catalogueVersion,
    shard: shard && `${shard.index}/${shard.count}`,
    again,
    settings,
  };
}

function scenarioSummary(history: History, run: number, runCount: number): ScenarioSummary {
  const { scenario, cluster, roles, timing, limits } = history.header;
  return {
    id: scenario.id,
    title: scenario.title,
    run,
    path: runPath(run, runCount) + scenarioPath(scenario.id),
    durationMs: history.durationMs,
    incomplete: history.incomplete,
    cluster,
    roles,
    timing,
    limits,
    faultsNotFired: faultsNotFired(history, { optional: true }),
  };
}

function unionOf<T>(records: Record<string, T>[]): Record<string, T> {
  return Object.fromEntries(records.flatMap((record) => Object.entries(record)));
}

export function evidenceDigests(runs: readonly SavedRun[]): Record<string, string> {
  return Object.fromEntries(
    runs.flatMap(({ digests }, index) =>
      Object.entries(digests).map(([file, digest]) => [runPath(index, runs.length) + file, digest]),
    ),
  );
}

/** Several runs must have passed `assertMergeable`. */
export function buildReport(catalogue: readonly Requirement[], runs: readonly SavedRun[]): Report {
  const main = runs.find((run) => !isLive(run)) ?? runs[0];
  if (!main) throw new Error('there is no run to report on');
  const targets = runs.map(({ plan }) => plan.target);
  return {
    version: 1,
    suiteVersion: main.plan.suiteVersion,
    catalogueVersion: newestCatalogueOf(runs),
    replacedSuites: runs.map(({ plan }) => plan.replacedSuites).find(Boolean),
    target: {
      ...main.plan.target,
      roles: [...new Set(targets.flatMap(({ roles }) => roles))],
      digests: unionOf(targets.map(({ digests }) => digests)),
      expectedFailures: unionOf(targets.map(({ expectedFailures }) => expectedFailures)),
    },
    runs: runs.map(runSummary),
    rights: rightsIn(runs),
    ...withExplanations(judgeTogether(catalogue, runs), runs),
    scenarios: runs.flatMap(({ histories }, index) =>
      [...histories.values()].map((history) => scenarioSummary(history, index, runs.length)),
    ),
    digests: evidenceDigests(runs),
  };
}

/** Removes the old file first: in a stranger's folder it may be a link to somewhere else. */
export function replaceFile(path: string, content: string): void {
  removeFile(path);
  writeFileSync(path, content);
}

export function writeReport(folder: string, report: Report): void {
  replaceFile(join(folder, reportFiles.json), `${JSON.stringify(report, null, 2)}\n`);
}
