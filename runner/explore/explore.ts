// `nlc explore`
import { join } from 'node:path';
import { type Plan, scenarioFolder } from '../../helpers/history/saved-run.js';
import { explorationFile } from '../../reports/layout.js';
import { replaceFile } from '../../reports/report.js';
import { loadCatalogue } from '../catalogue.js';
import { chooseTarget } from '../choose-target.js';
import { inRealTime } from '../clock/confirm.js';
import { beginInLab, planFor, targetRun } from '../lab.js';
import type { Control, RunListener, RunResult } from '../listener.js';
import { assertFitsCluster, type ExploreOptions } from '../options.js';
import { selectedIn } from '../plan.js';
import { withWorkerPool, type WorkerPool } from '../pool/pool.js';
import { conclude } from '../results/conclude.js';
import { ownScenarioFiles, removeFiles } from '../results/own-files.js';
import { explorationJson } from './exploration-file.js';
import { areasFor, explorationPlan, saveExploration } from './exploration-plan.js';
import { Explorer, type Play, type SearchArea } from './explorer.js';
import type { TrialFailure } from './failure-groups.js';
import { workloadsFor } from './moves.js';
import { trialJob, trialResult } from './play-trial.js';
import { describeSchedule } from './schedule.js';
import { shardOf } from './space.js';

export interface Exploration {
  plan: Plan;
  folder: string;
  areas: SearchArea[];
  explorer: Explorer;
}

export interface ExploreListener extends RunListener {
  searching?(exploration: Exploration): void;
  /** A replay has shown a failure again. */
  confirmed?(proof: TrialFailure, exploration: Exploration): void;
  /** The search is over, and the reports are yet to be written. */
  searched?(exploration: Exploration): void;
}

export async function explore(options: ExploreOptions, control: Control<ExploreListener>): Promise<RunResult> {
  const { listener } = control;
  const { shard, budget } = options;
  assertFitsCluster(options);
  const catalogue = await loadCatalogue(options.suite);
  const target = chooseTarget(options, catalogue);
  const wholePlan = planFor(catalogue, { ...options, shard: undefined }, target);
  const selected = selectedIn(catalogue, wholePlan);
  const areas = areasFor({ ...catalogue, workloads: workloadsFor(catalogue.workloads, target) }, selected);
  const plan = explorationPlan(wholePlan, areas);
  const folder = await beginInLab(options, plan, 0, control);
  const run = targetRun(plan, target, folder, options);

  const played = new Set<string>();
  const discard = (id: string): void =>
    void (played.delete(id) && removeFiles(folder, ownScenarioFiles(scenarioFolder(folder, id))));
  const save = (): string[] => {
    const kept = saveExploration(catalogue, folder, plan, areas, selected, explorer);
    replaceFile(join(folder, explorationFile), explorationJson(folder, areas, explorer));
    return kept;
  };
  const explorer: Explorer = new Explorer(areas, selected, {
    seed: plan.seed,
    disturbances: options.disturbances,
    owns: (schedule) => !shard || shardOf(schedule, shard.count) === shard.index,
    discard: ({ id }) => discard(id),
    changed: save,
    confirmed(proof) {
      listener.confirmed?.(proof, exploration);
      if (options.bail) explorer.finish();
    },
  });
  const exploration = { plan, folder, areas, explorer };
  const playIn =
    (pool: WorkerPool): Play =>
    async (trial, judged, trialListener) => {
      const label = describeSchedule(trial.schedule);
      const stop = new AbortController();
      void trialListener.notNeeded?.then(() => stop.abort());
      played.add(trial.id);
      listener.started?.(label);
      const result = await pool.play(trialJob(trial.confirms ? inRealTime(run) : run, trial, judged), {
        urgent: trial.confirms,
        signal: stop.signal,
        waiting: (goal) => listener.waiting?.(label, goal),
        failed: (failure) => trialListener.onFailure?.(failure),
      });
      listener.finished?.(label, result?.findings);
      return trialResult(run, trial, result, stop.signal.aborted);
    };

  listener.searching?.(exploration);
  const timer = setTimeout(() => explorer.finish(), budget - performance.now());
  const roles = [...new Set(areas.map(({ role }) => role))];
  await withWorkerPool({ ...control, options, catalogue, runs: [run], roles, jobCount: Infinity }, (pool) =>
    explorer.explore(() => pool.appetite, playIn(pool)),
  ).finally(() => clearTimeout(timer));

  const kept = save();
  [...played].filter((id) => !kept.includes(id)).forEach(discard);
  listener.searched?.(exploration);
  return conclude(folder, catalogue, control);
}
