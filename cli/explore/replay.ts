import { resolve } from 'node:path';
import { localNeeds } from '../../clusters/local/provider.js';
import { SetupError, suggestion } from '../../helpers/errors/setup-error.js';
import { describeSchedule, isMove, readSchedule } from '../../helpers/explore/schedule.js';
import { type Trial, trialId } from '../../helpers/explore/trial.js';
import { writePlan } from '../../helpers/history/saved-run.js';
import { failureStory } from '../../reports/terminal/failure.js';
import { Progress } from '../../reports/terminal/progress.js';
import { plain } from '../../reports/terminal/text.js';
import { requirements } from '../../suites/catalogue.js';
import { workloads } from '../../suites/workloads.js';
import { checkDefect, chooseTarget } from '../choose-target.js';
import { conclude } from '../conclude.js';
import { assertLabCanOpen, orderFor } from '../lab/open-lab.js';
import type { RunOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';
import { planRun } from '../plan.js';
import { planOfTrials, selectedIn } from './exploration-plan.js';
import { inTrialLab } from './trial-lab.js';

/** It judges what the schedule says that it breaks, or else its workload's liveness promise. */
export function trialIn(path: string): Trial {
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
  const ids = requirements.map(({ id }) => id);
  breaks?.forEach((id, index) => assertKnown(['breaks', index], id, ids, 'a requirement'));
  return { id: trialId(schedule), workload, schedule, judges: breaks ?? [witness.id] };
}

/** `nlc run --schedule` */
export async function replay(path: string, options: RunOptions): Promise<number> {
  const trial = trialIn(path);
  const { role } = trial.schedule;
  if (options.defect !== undefined) checkDefect(options.target, options.defect);
  const target = chooseTarget(options);
  if (!target.roles[role])
    throw new SetupError(`${path} disturbs the ${role}, and the target has no such role. Add the role to the target.`);
  const wholePlan = planRun({ ...options, only: options.only ?? trial.judges }, target, localNeeds);
  const selected = selectedIn(wholePlan);
  if (!selected.some(({ id }) => trial.judges.includes(id)))
    throw new SetupError(`${path} is about ${trial.judges.join(' and ')}, which --only leaves out. Select it too.`);
  const own = (id: string): string[] => (trial.judges.includes(id) ? [trial.id] : []);
  const plan = {
    ...planOfTrials(wholePlan, own, 'the schedule can only fail it'),
    trials: { [trial.id]: { schedule: path } },
  };
  await assertLabCanOpen(options);
  if (options.out !== undefined && resolve(path).startsWith(resolve(options.out, 'scenarios')))
    throw new SetupError(`--out ${options.out} would replace ${path}, which is being read. Name another folder.`);
  const folder = prepareOutFolder(options.out);
  writePlan(folder, plan);

  const progress = new Progress(1);
  progress.print(`Replaying against ${plain(target.name)}: ${plain(describeSchedule(trial.schedule))}`);
  const order = orderFor(plan, target, resolve(folder), options);
  const ending = await inTrialLab(options, order, { roles: [role], mostJobs: 1 }, async (lab) => {
    progress.start(trial.id, trial.id);
    await lab.play(trial, selected, {
      onWait: (goal) => progress.waiting(trial.id, goal),
      onFailure: (failure) => progress.print(`\n${failureStory({ ...failure, schedule: path }, plan.again)}\n`),
    });
  }).finally(() => progress.stop());
  const exitCode = await conclude(folder);
  return ending === 'interrupted' && exitCode === 0 ? 3 : exitCode;
}
