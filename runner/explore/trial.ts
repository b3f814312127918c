import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScenarioResult } from '../../helpers/harness/play.js';
import { sha256 } from '../../helpers/history/saved-run.js';
import type { Workload } from '../../helpers/world/workload.js';
import type { StepSpans } from './points.js';
import { describeSchedule, type Schedule, scheduleFile, scheduleYaml } from './schedule.js';

/** One playing of a workload. */
export interface Trial {
  /** Its scenario's. */
  id: string;
  workload: Workload;
  schedule: Schedule;
  /** The requirements that it can pass. Others it can only fail. */
  judges: string[];
  /** It is played to confirm a failure, and so in real time. */
  confirms?: boolean;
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
