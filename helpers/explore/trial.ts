import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Header } from '../history/events.js';
import { sha256 } from '../history/saved-run.js';
import { Parties } from '../scenario/parties.js';
import type { ScenarioResult } from '../scenario/play.js';
import type { Rig } from '../scenario/rig.js';
import { headerFor, type LabAudience, runStory } from '../scenario/run-scenario.js';
import type { Stage } from '../scenario/stage.js';
import { buildWorld } from '../scenario/world.js';
import type { Requirement } from '../verdicts/requirement.js';
import { Disturber } from './disturber.js';
import { needsOtherPool, otherPool } from './moves.js';
import type { StepSpans } from './points.js';
import { describePoint, describeSchedule, type Schedule, scheduleFile, scheduleYaml } from './schedule.js';
import type { Workload, WorkloadWorld } from './workload.js';

/** One playing of a workload. */
export interface Trial {
  /** Its scenario's. */
  id: string;
  workload: Workload;
  schedule: Schedule;
  /** The requirements that it can pass. Others it can only fail. */
  judges: string[];
}

export interface TrialResult extends ScenarioResult {
  steps: StepSpans;
  /** The point of its disturbance never came. */
  missed: boolean;
}

export function trialId(schedule: Schedule): string {
  const { workload, role, disturbance } = schedule;
  const name = disturbance ? `${disturbance}-${sha256(describeSchedule(schedule)).slice(0, 8)}` : 'undisturbed';
  return `${workload}/${role}-${name}`;
}

export function saveSchedule(folder: string, schedule: Schedule): void {
  writeFileSync(join(folder, scheduleFile), scheduleYaml(schedule));
}

function headerEntry({ id, workload, schedule, judges }: Trial): Header['scenario'] {
  const watches = (workload.owes[schedule.role] ?? []).map((requirement) => requirement.id);
  return { id, title: describeSchedule(schedule), level: 'core', judges, watches };
}

/** Says whether the disturbance, if there is one, came about. */
async function work(rig: Rig, { workload, schedule }: Trial, steps: StepSpans): Promise<boolean> {
  const { role, disturbance } = schedule;
  const { waits, history } = rig;
  const parties = new Parties(rig);
  const base = await buildWorld(rig, role, parties);
  const disturber = disturbance && new Disturber(parties, base, schedule, disturbance);
  const world: WorkloadWorld = Object.assign(base, { role, undisturbed: async () => disturber?.undisturbed() });
  if (needsOtherPool(disturbance)) await (await world.addPool(otherPool)).untilRendered();
  const setting = await workload.prepare(world);

  // A target that is stuck is taken to the end at once, where its suite's liveness promise judges it.
  waits.skipsAfterExpiry = true;
  for (const step of workload.steps) {
    const start = history.events.length;
    const run = (): Promise<unknown> => step.run(world, setting);
    if (!disturber || step.name !== schedule.step) await run();
    else if (await disturber.during(run)) await waits.settle();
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
  stage: Stage,
  selected: Requirement[],
  audience: LabAudience,
): Promise<TrialResult & { clean: boolean }> {
  const { schedule } = trial;
  const header = headerFor(headerEntry(trial), schedule.role, stage, schedule.disturbance ? ['api-faults'] : []);
  const steps: StepSpans = new Map();
  let missed = false;
  const story = async (rig: Rig): Promise<void> => {
    missed = !(await work(rig, trial, steps));
    if (missed) rig.stop(`the target never came to ${describePoint(schedule)}`);
  };
  const result = await runStory(header, story, stage, selected, audience);
  return { ...result, steps, missed };
}
