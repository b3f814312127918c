// `nlc run --schedule`
import { resolve } from 'node:path';
import { SetupError, suggestion } from '../../helpers/system/setup-error.js';
import type { Catalogue } from '../catalogue.js';
import { chooseTarget } from '../choose-target.js';
import { playConfirming } from '../clock/confirm.js';
import { beginInLab, planFor, targetRun } from '../lab.js';
import type { Control, RunResult } from '../listener.js';
import type { RunOptions } from '../options.js';
import { selectedIn } from '../plan.js';
import { withWorkerPool } from '../pool/pool.js';
import { conclude } from '../results/conclude.js';
import { planOfTrials } from './exploration-plan.js';
import { workloadsFor } from './moves.js';
import { trialJob } from './play-trial.js';
import { describeSchedule, isMove, readSchedule } from './schedule.js';
import { type Trial, trialId } from './trial.js';

/** It judges what the schedule says that it breaks, or else its workload's liveness promise. */
export function trialIn(path: string, { workloads, requirements }: Catalogue): Trial {
  const file = readSchedule(path);
  const { content: schedule } = file;
  const { role, step, disturbance, breaks } = schedule;
  const assertKnown = (
    field: PropertyKey[],
    name: string | undefined,
    known: readonly string[],
    what: string,
  ): void => {
    if (name !== undefined && !known.includes(name))
      throw file.error(field, `${name} is not ${what}. ${suggestion(name, known)}`);
  };
  const names = workloads.map(({ name }) => name);
  const workload = workloads.find(({ name }) => name === schedule.workload);
  if (!workload) throw file.error(['workload'], `unknown workload. ${suggestion(schedule.workload, names)}`);
  const [witness] = workload.owes[role] ?? [];
  const ofWorkload = `of the ${workload.name} workload`;
  if (!witness)
    throw file.error(['role'], `is not a role ${ofWorkload}. ${suggestion(role, Object.keys(workload.owes))}`);
  assertKnown(
    ['step'],
    step,
    workload.steps.map(({ name }) => name),
    `a step ${ofWorkload}`,
  );
  if (disturbance && isMove(disturbance))
    assertKnown(['disturbance'], disturbance, workload.moves, `a move ${ofWorkload}`);
  const second = schedule.and?.disturbance;
  if (second && isMove(second)) assertKnown(['and', 'disturbance'], second, workload.moves, `a move ${ofWorkload}`);
  const ids = requirements.map(({ id }) => id);
  breaks?.forEach((id, index) => assertKnown(['breaks', index], id, ids, 'a requirement'));
  return { id: trialId(schedule), workload, schedule, judges: breaks ?? [witness.id] };
}

export async function replay(
  path: string,
  options: RunOptions,
  catalogue: Catalogue,
  control: Control,
): Promise<RunResult> {
  const { listener } = control;
  const target = chooseTarget(options, catalogue);
  const trial = trialIn(path, { ...catalogue, workloads: workloadsFor(catalogue.workloads, target) });
  const { role } = trial.schedule;
  if (!target.roles[role])
    throw new SetupError(`${path} disturbs the ${role}, and the target has no such role. Add the role to the target.`);
  const wholePlan = planFor(catalogue, { ...options, only: options.only ?? trial.judges }, target);
  const selected = selectedIn(catalogue, wholePlan);
  if (!selected.some(({ id }) => trial.judges.includes(id)))
    throw new SetupError(`${path} is about ${trial.judges.join(' and ')}, which --only leaves out. Select it too.`);
  const own = (id: string): string[] => (trial.judges.includes(id) ? [trial.id] : []);
  const plan = {
    ...planOfTrials(wholePlan, own, 'the schedule can only fail it'),
    trials: { [trial.id]: { schedule: path } },
  };
  if (options.out !== undefined && resolve(path).startsWith(resolve(options.out, 'scenarios')))
    throw new SetupError(`--out ${options.out} would replace ${path}, which is being read. Name another folder.`);
  const folder = await beginInLab(options, plan, 1, control);
  listener.replaying?.(target.name, describeSchedule(trial.schedule));

  const run = targetRun(plan, target, folder, options);
  await withWorkerPool({ ...control, options, catalogue, runs: [run], roles: [role], jobCount: 1 }, (pool) =>
    playConfirming(pool, trialJob(run, trial, selected), {
      started: () => listener.started?.(trial.id),
      waiting: (goal) => listener.waiting?.(trial.id, goal),
      failed: (failure) => listener.failed?.({ ...failure, schedule: path }),
    }),
  );
  return conclude(folder, catalogue, control);
}
