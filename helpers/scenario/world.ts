import type { Kubelet } from '../actors/kubelet.js';
import type { Role } from '../history/events.js';
import { createBaseline } from './baseline.js';
import { Faults } from './faults.js';
import { Parties } from './parties.js';
import { shuffled } from './random.js';
import type { Rig } from './rig.js';
import { RoleProcess } from './role-process.js';
import { TestPool } from './test-pool.js';
import type { Workloads } from './workloads.js';

/** What a scenario is handed. Its members can be destructured. */
export interface World {
  masters: TestPool;
  workers: TestPool;
  /** Waits for both pools. */
  untilUpdated: () => Promise<boolean>;
  workloads: Workloads;
  kubelets: Kubelet;
  faults: Faults;
  /** The process of the role that the scenario is about. */
  target: RoleProcess;
  /** `--nodes` */
  size: number;
  shuffle: <T>(items: readonly T[]) => T[];
  settle: () => Promise<void>;
  /** Gives the target `timing.settle` to bring about something that it does not owe. */
  allow: (condition: () => boolean) => Promise<void>;
}

/** Fills a clean cluster, and starts the cast in it. */
export async function buildWorld(rig: Rig, judged: Role): Promise<World> {
  const { cast, seed, nodes } = rig.stage;
  const parties = new Parties(rig);
  await createBaseline(
    rig.as('harness'),
    Object.values(cast).flatMap(({ objects }) => objects),
  );
  await rig.sync();
  const processes = Object.entries(cast).map(([role, player]) => new RoleProcess(rig, role as Role, player));
  const target = processes.find(({ role }) => role === judged);
  if (!target) throw new Error(`nobody plays the ${judged}`);
  await Promise.all(processes.map((process) => process.start()));
  const [masters, workers] = [new TestPool(parties, 'master'), new TestPool(parties, 'worker')];
  return {
    masters,
    workers,
    untilUpdated: () => TestPool.untilAllUpdated(masters, workers),
    workloads: parties.workloads,
    kubelets: parties.kubelet,
    faults: new Faults(rig),
    target,
    size: nodes,
    shuffle: (items) => shuffled(items, seed),
    settle: () => rig.waits.settle(),
    allow: (condition) => rig.waits.allow(condition),
  };
}
