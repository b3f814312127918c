import type { ScenarioEnv } from '../../helpers/harness/env.js';
import type { Harness } from '../../helpers/harness/harness.js';
import type { Header } from '../../helpers/history/events.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';
import { Actors } from '../../helpers/world/actors.js';
import type { WorkloadWorld } from '../../helpers/world/workload.js';
import { buildWorld } from '../../helpers/world/world.js';
import { Disturber } from '../explore/disturber.js';
import { needsOtherPool, otherPool } from '../explore/moves.js';
import type { StepSpans } from '../explore/points.js';
import { describePoint, describeSchedule, disturbancesOf } from '../explore/schedule.js';
import type { Trial, TrialResult } from '../explore/trial.js';
import { headerFor, type LabListener, playInLab } from './scenario.js';

function headerEntry({ id, workload, schedule, judges }: Trial): Header['scenario'] {
  const watches = (workload.owes[schedule.role] ?? []).map((requirement) => requirement.id);
  return { id, title: describeSchedule(schedule), level: 'core', judges, watches };
}

/** Says whether the point of each disturbance came. */
async function disturbed(step: () => Promise<unknown>, [first, ...others]: Disturber[]): Promise<boolean> {
  if (!first) return step().then(() => true);
  let othersCame = false;
  return (await first.during(async () => (othersCame = await disturbed(step, others)))) && othersCame;
}

/** Says whether every disturbance came about. */
async function work(harness: Harness, { workload, schedule }: Trial, steps: StepSpans): Promise<boolean> {
  const { role } = schedule;
  const placed = disturbancesOf(schedule);
  const { waits, history } = harness;
  const actors = new Actors(harness);
  const base = await buildWorld(harness, role, actors);
  const disturbers = placed.map((one, index) => {
    const own =
      index === 0
        ? schedule
        : { version: schedule.version, workload: schedule.workload, role, step: schedule.step, ...one };
    return new Disturber(actors, base, own, one.disturbance);
  });
  const undisturbed = async (): Promise<void> => void (await Promise.all(disturbers.map((one) => one.undisturbed())));
  const world: WorkloadWorld = Object.assign(base, { role, undisturbed });
  if (placed.some(({ disturbance }) => needsOtherPool(disturbance)))
    await (await world.addPool(otherPool)).untilRendered();
  const setting = await workload.prepare(world);

  // A target that is stuck is taken to the end at once, where its suite's liveness promise judges it.
  waits.skipsAfterExpiry = true;
  for (const step of workload.steps) {
    const start = history.events.length;
    const run = (): Promise<unknown> => step.run(world, setting);
    if (step.name !== schedule.step) await run();
    else if (await disturbed(run, disturbers)) await waits.settle();
    else return false;
    steps.set(step.name, [start, step === workload.steps.at(-1) ? Infinity : history.events.length]);
  }
  waits.skipsAfterExpiry = false;
  await workload.converge(world);
  return true;
}

/** Plays a schedule on a clean cluster and writes its history. `clean` says whether the cluster can be used again. */
export async function runTrial(
  trial: Trial,
  env: ScenarioEnv,
  selected: Requirement[],
  listener: LabListener,
): Promise<TrialResult & { clean: boolean }> {
  const { schedule } = trial;
  const header = headerFor(headerEntry(trial), schedule.role, env, schedule.disturbance ? ['api-faults'] : []);
  const steps: StepSpans = new Map();
  let missed = false;
  const script = async (harness: Harness): Promise<void> => {
    missed = !(await work(harness, trial, steps));
    if (missed) {
      const points = disturbancesOf(schedule).map((placed) => describePoint({ ...placed, step: schedule.step }));
      harness.stop(`the target never came to ${[...new Set(points)].join(', or to ')}`);
    }
  };
  const result = await playInLab(header, script, env, selected, listener);
  return { ...result, steps, missed };
}
