// A job is plain data, so that any worker can play it.
import type { StreamLine } from '../../helpers/harness/commentary.js';
import type { ClusterAccess } from '../../helpers/harness/env.js';
import type { ManualHooks } from '../../helpers/harness/manual-role.js';
import type { Header, Role } from '../../helpers/history/events.js';
import type { Certificate } from '../../helpers/system/certificate.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Target } from '../../targets/target.js';
import type { StepSpans } from '../explore/points.js';
import type { Schedule } from '../explore/schedule.js';

/** How `nlc dev` plays a scenario. */
export interface Debugging {
  /** No wait expires. */
  noDeadlines?: boolean;
  /** Events and the lines of logs are told as they come. */
  stream?: boolean;
  /** The credential of each role that the user starts. */
  tokens: Partial<Record<Role, string>>;
}

/** One target to be judged. A pool can serve several, as in the self-test. */
export interface TargetRun {
  target: Target;
  standIn: Target;
  /** Where its histories go. */
  folder: string;
  seed: number;
  nodes: number;
  /** A scenario that fails goes on running. */
  keep: boolean;
  debugging?: Debugging;
  /** Absent in real time. */
  clockRate?: number;
}

type Task =
  | { type: 'scenario'; id: string }
  | { type: 'schedule'; id: string; schedule: Schedule; judges: string[] }
  | { type: 'first-start'; role: Role };

/** `selected` holds the ids of the requirements that are judged while it plays. */
export type Job = Task & { run: TargetRun; selected: string[] } & Pick<Header, 'failedFaster'>;

/** What the pool gives a worker with its job. */
export interface Place {
  cluster: ClusterAccess;
  certificate: Certificate;
  scratch: string;
}

export interface JobResult {
  findings: Finding[];
  /** The cluster can be used again. */
  clean: boolean;
  /** Of a schedule. */
  trial?: { steps: StepSpans; missed: boolean };
  /** The job goes on running, on the cluster of this kubeconfig file. */
  kept?: string;
}

export type ToWorker = { type: 'play'; job: Job; place: Place } | { type: 'stop' } | { type: 'killed' };

export type FromWorker =
  | { type: 'waiting'; goal: string }
  | { type: 'failure'; finding: Finding }
  | { type: 'stream'; lines: StreamLine[] }
  | { type: 'start-role'; args: Parameters<ManualHooks['start']> }
  /** It is answered with `killed`. */
  | { type: 'kill-role'; role: Role }
  | { type: 'done'; result: JobResult }
  /** `setup` marks a mistake that the user can correct, and that would meet every job. */
  | { type: 'error'; message: string; setup: boolean };
