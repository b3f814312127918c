import { runTrial, type Trial, type TrialResult } from '../../helpers/explore/trial.js';
import type { Role } from '../../helpers/history/events.js';
import { scenarioFolder } from '../../helpers/history/saved-run.js';
import type { LabAudience } from '../../helpers/scenario/run-scenario.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';
import { castFor } from '../../targets/launcher.js';
import { interruption } from '../interruption.js';
import type { Lab } from '../lab/lab.js';
import type { Order } from '../lab/messages.js';
import { openLab } from '../lab/open-lab.js';
import type { LabOptions } from '../options.js';

export interface TrialLab {
  jobs: number;
  play(trial: Trial, selected: Requirement[], audience: LabAudience): Promise<TrialResult>;
}

/**
 * Lends clusters to trials. They play in this process, since each decides which come next. On Ctrl-C they are stopped,
 * and it returns once their histories are closed.
 */
export async function inTrialLab(
  options: LabOptions,
  order: Order,
  { roles, mostJobs }: { roles: Role[]; mostJobs: number },
  work: (lab: TrialLab) => Promise<void>,
): Promise<'finished' | 'interrupted'> {
  let over = false;
  const interrupted = interruption(() => (over = true));
  const playing = new Set<Promise<unknown>>();
  const play = async (lab: Lab, trial: Trial, selected: Requirement[], audience: LabAudience): Promise<TrialResult> => {
    const { pool, scratch, certificate } = lab;
    const cluster = await pool.borrow();
    if (over) return new Promise(() => undefined);
    const { target, standIn, seed, nodes } = order;
    const cast = castFor(trial.schedule.role, target, standIn);
    const folder = scenarioFolder(order.folder, trial.id);
    const stage = { cluster: cluster.access, cast, scratch, certificate, folder, seed, nodes };
    const notNeeded = Promise.race([interrupted, ...(audience.notNeeded ? [audience.notNeeded] : [])]);
    const played = runTrial(trial, stage, selected, { ...audience, notNeeded });
    playing.add(played);
    const { clean, ...result } = await played.finally(() => playing.delete(played));
    if (over) return new Promise(() => undefined);
    pool.giveBack(cluster, clean);
    return result;
  };
  const open = async (): Promise<'finished'> => {
    const lab = await openLab(options, [order], mostJobs, {});
    const worked = lab
      .tryFirstStarts(order, roles)
      .then(() => work({ jobs: lab.jobs, play: (...args) => play(lab, ...args) }));
    await Promise.race([worked, lab.pool.broken]);
    return 'finished';
  };
  const ending = await Promise.race([open(), interrupted]);
  await Promise.allSettled(playing);
  return ending;
}
