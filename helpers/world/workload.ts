import type { Role } from '../history/events.js';
import type { Requirement } from '../verdicts/requirement.js';
import type { World } from './world.js';

/** What befalls a node or its pool, and `nlc explore` does in mid-work. */
export const moves = [
  'add-role',
  'remove-role',
  'change-role',
  'cordon',
  'uncordon',
  'taint',
  'add-node',
  'delete-node',
  'pause',
  'not-ready',
  'degrade',
  'protect-pod',
] as const;
export type Move = (typeof moves)[number];

export interface WorkloadWorld extends World {
  /** The role that is being explored. */
  role: Role;
  /** Resolves once no disturbance is in force. */
  undisturbed: () => Promise<void>;
}

/** Everyday work with no fault in it. `Setting` is what its preparation hands to its steps. */
export interface Workload<Setting = unknown> {
  /** Its suite's. */
  name: string;
  /** For each role that it is played for, the liveness promises that it calls on. The first is its witness. */
  owes: Partial<Record<Role, [Requirement, ...Requirement[]]>>;
  /** What an administrator may do meanwhile. */
  moves: readonly Move[];
  /** It is never disturbed. */
  prepare(world: WorkloadWorld): Promise<Setting>;
  /** A step starts when the last one, and any disturbance in it, has ended. */
  steps: { name: string; run(world: WorkloadWorld, setting: Setting): Promise<unknown> }[];
  /** Waits for the state that the target owes in the end. */
  converge(world: WorkloadWorld): Promise<unknown>;
}

export const workload = <Setting>(definition: Workload<Setting>): Workload => definition;
