// `nlc run`
import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { untilAborted } from '../helpers/system/abort.js';
import { messageOf, SetupError } from '../helpers/system/setup-error.js';
import { clusterLogsFolder } from '../reports/layout.js';
import { preloadRenderers } from '../reports/write-reports.js';
import { type Catalogue, loadCatalogue } from './catalogue.js';
import { chooseTarget } from './choose-target.js';
import type { JobResult, TargetRun } from './jobs/job.js';
import { beginInLab, planFor, targetRun } from './lab.js';
import type { Control, RunListener, RunResult } from './listener.js';
import { assertFitsCluster, type RunOptions } from './options.js';
import { scenariosToRun, selectedIn, selection } from './plan.js';
import { withWorkerPool, type WorkerPool } from './pool/pool.js';
import { conclude } from './results/conclude.js';
import { withListing } from './results/own-files.js';
import { judgeSavedRun } from './results/read.js';

function unsettledIn(
  folder: string,
  catalogue: Catalogue,
  only: string[] | undefined,
  { warn }: RunListener,
): string[] {
  const isSelected = selection(catalogue, only);
  const ids = judgeSavedRun(folder, catalogue, warn)
    .requirements.filter(({ id, verdict }) => isSelected(id) && (verdict === 'fail' || verdict === 'inconclusive'))
    .map(({ id }) => id);
  if (ids.length === 0)
    throw new SetupError(`Nothing failed or was inconclusive in ${folder}, so there is nothing to run again.`);
  return ids;
}

/** The results are in the order of the ids. A scenario that is kept calls the others off. */
function playScenarios(
  pool: WorkerPool,
  run: TargetRun,
  ids: string[],
  selected: string[],
  listener: RunListener,
): Promise<(JobResult | undefined)[]> {
  const others = new AbortController();
  setMaxListeners(0, others.signal);
  const play = async (id: string): Promise<JobResult | undefined> => {
    const result = await pool.play(
      { type: 'scenario', id, run, selected },
      {
        signal: others.signal,
        started: () => listener.started?.(id),
        waiting: (goal) => listener.waiting?.(id, goal),
        failed: (failure) => listener.failed?.(failure),
      },
    );
    if (result ?? !others.signal.aborted) listener.finished?.(id, result?.findings);
    if (result?.kept) others.abort();
    // Once a scenario has ended, the boots are over and this process only waits.
    preloadRenderers();
    return result;
  };
  return Promise.all(ids.map(play));
}

async function runInLab(options: RunOptions, catalogue: Catalogue, control: Control): Promise<RunResult> {
  const { signal, listener } = control;
  const target = chooseTarget(options, catalogue);
  const plan = planFor(catalogue, options, target);
  const scenarios = scenariosToRun(catalogue, plan);
  const folder = await beginInLab(options, plan, scenarios.length, control);
  if (scenarios.length === 0) return conclude(folder, catalogue, control);

  const run = targetRun(plan, target, folder, options);
  const roles = [...new Set(scenarios.map(({ role }) => role))];
  let began = false;
  let whileKept: RunResult | undefined;
  await withWorkerPool(
    { ...control, options, catalogue, runs: [run], roles, jobCount: scenarios.length },
    async (pool) => {
      began = true;
      const [ids = [], selected = []] = [scenarios, selectedIn(catalogue, plan)].map((all) => all.map(({ id }) => id));
      const results = await playScenarios(pool, run, ids, selected, listener);
      const logs = join(folder, clusterLogsFolder);
      if (results.some((result) => result?.findings.some(({ verdict }) => verdict !== 'pass') ?? true))
        await withListing(logs, async () => pool.provider.exportLogs?.(logs)).catch((error: unknown) =>
          listener.warn?.(messageOf(error)),
        );
      if (!results.some((result) => result?.kept)) return;
      whileKept = await conclude(folder, catalogue, control);
      results.forEach((result, index) => result?.kept && listener.kept?.(ids[index] ?? '', result.kept));
      await untilAborted(signal);
    },
  ).catch(async (error: unknown) => {
    // A cluster that cannot be replaced must not cost the report of what had run.
    if (began) await conclude(folder, catalogue, control);
    throw error;
  });
  if (!whileKept) return conclude(folder, catalogue, control);
  // The logs have grown since, and the digests must match them.
  const { report } = await conclude(folder, catalogue, { signal, listener: { warn: listener.warn } });
  return { ...whileKept, report };
}

export async function runAnywhere(given: RunOptions, control: Control): Promise<RunResult> {
  assertFitsCluster(given);
  const catalogue = await loadCatalogue(given.suite);
  if (given.schedule !== undefined)
    return (await import('./explore/replay.js')).replay(given.schedule, given, catalogue, control);
  const { rerunFailed, only } = given;
  const options = rerunFailed ? { ...given, only: unsettledIn(rerunFailed, catalogue, only, control.listener) } : given;
  if (options.cluster === 'existing') return (await import('./live/certify.js')).certify(options, catalogue, control);
  return runInLab(options, catalogue, control);
}
