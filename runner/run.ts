// `nlc run`
import { join } from 'node:path';
import { untilAborted } from '../helpers/system/abort.js';
import { messageOf, SetupError } from '../helpers/system/setup-error.js';
import { clusterLogsFolder } from '../reports/layout.js';
import { having, unique } from '../reports/wording.js';
import { preloadRenderers } from '../reports/write-reports.js';
import { type Catalogue, judging, loadCatalogue } from './catalogue.js';
import { chooseTarget } from './choose-target.js';
import { beginInLab, planFor, targetRun } from './lab.js';
import type { Control, RunListener, RunResult } from './listener.js';
import { assertFitsCluster, type RunOptions } from './options.js';
import { scenariosToRun, selection } from './plan.js';
import { playScenarios } from './play-scenarios.js';
import { withWorkerPool } from './pool/pool.js';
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
  const unsettled = judgeSavedRun(folder, catalogue, warn).requirements.filter(
    ({ id, verdict }) => isSelected(id) && (verdict === 'fail' || verdict === 'inconclusive'),
  );
  // A safety promise may have failed in a scenario that is not its own.
  const all = [...catalogue.scenarios, ...catalogue.liveScenarios];
  const ids = unsettled.flatMap(({ id, findings }) => {
    const failedIn = all.filter((one) => having(findings, 'fail').some(({ scenario }) => scenario === one.id));
    return [id, ...failedIn.filter((one) => !judging(failedIn, id).includes(one)).map((one) => one.id)];
  });
  if (ids.length === 0)
    throw new SetupError(`Nothing failed or was inconclusive in ${folder}, so there is nothing to run again.`);
  return unique(ids);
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
      const results = await playScenarios(pool, run, catalogue, plan, listener, {
        // Once a scenario has ended, the boots are over and this process only waits.
        ended: preloadRenderers,
      });
      const logs = join(folder, clusterLogsFolder);
      if (results.some((result) => result?.findings.some(({ verdict }) => verdict !== 'pass') ?? true))
        await withListing(logs, async () => pool.provider.exportLogs?.(logs)).catch((error: unknown) =>
          listener.warn?.(messageOf(error)),
        );
      if (!results.some((result) => result?.kept)) return;
      whileKept = await conclude(folder, catalogue, control);
      results.forEach((result, index) => result?.kept && listener.kept?.(scenarios[index]?.id ?? '', result.kept));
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
