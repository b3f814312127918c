import type { Kubelet } from '../actors/kubelet.js';
import { runWorkloadControllers } from '../actors/workload-controllers.js';
import type { Role } from '../history/events.js';
import { WindowsCloud } from '../hosts/windows/windows-cloud.js';
import { pools } from '../kube/kinds.js';
import { countsShortfall } from '../verdicts/counts.js';
import { createBaseline, poolObject } from './baseline.js';
import { ClusterProxy } from './cluster-proxy.js';
import { Faults } from './faults.js';
import { Fleet } from './fleet.js';
import { Parties } from './parties.js';
import { shuffled } from './random.js';
import type { Rig } from './rig.js';
import { RoleProcess } from './role-process.js';
import { TestPool } from './test-pool.js';
import type { Waits } from './waits.js';
import { WindowsFleet } from './windows-fleet.js';
import type { Workloads } from './workloads.js';

/** What a scenario is handed. Its members can be destructured. */
export interface World {
  masters: TestPool;
  workers: TestPool;
  addPool: (name: string) => Promise<TestPool>;
  /** Waits for every pool. */
  untilUpdated: () => Promise<boolean>;
  untilCountsMatch: () => Promise<boolean>;
  pauseAll: () => Promise<unknown>;
  unpauseAll: () => Promise<unknown>;
  proxy: ClusterProxy;
  fleet: Fleet;
  readonly windows: WindowsFleet;
  workloads: Workloads;
  kubelets: Kubelet;
  faults: Faults;
  /** The process of the role that the scenario is about. Daemons belong to their hosts. */
  readonly target: RoleProcess;
  /** `--nodes` */
  size: number;
  shuffle: <T>(items: readonly T[]) => T[];
  settle: Waits['settle'];
  silence: Waits['silence'];
  allow: Waits['allow'];
}

/** Fills a clean cluster, and starts the cast in it. */
export async function buildWorld(rig: Rig, judged: Role, parties = new Parties(rig)): Promise<World> {
  const { waits, recorder, stage } = rig;
  await createBaseline(
    rig.as('harness'),
    Object.values(stage.cast).flatMap(({ objects }) => objects),
  );
  if (stage.cast.operator && !stage.cluster.hasControllers) await runWorkloadControllers(rig);
  await rig.sync();
  const processes = Object.entries(stage.cast)
    .filter(([role]) => role !== 'daemon')
    .map(([role, player]) => new RoleProcess(rig, role as Role, player));
  const windowsCloud = stage.cast.windows && new WindowsCloud(rig, parties.kubelet, stage.cast.windows);
  const windows = windowsCloud && new WindowsFleet(parties, windowsCloud);
  await processes.find(({ role }) => role === 'windows')?.prepare(await windowsCloud?.surroundings());
  await Promise.all(processes.map((process) => process.start()));
  const [masters, workers] = [new TestPool(parties, 'master'), new TestPool(parties, 'worker')];
  const added: TestPool[] = [];
  return {
    masters,
    workers,
    async addPool(name) {
      await parties.admin.create(pools, poolObject(name));
      const pool = new TestPool(parties, name);
      added.push(pool);
      return pool;
    },
    untilUpdated: () => TestPool.untilAllUpdated(masters, workers, ...added),
    untilCountsMatch: () => waits.until('counts that match the nodes', () => countsShortfall(recorder)?.reason ?? true),
    pauseAll: () => Promise.all([masters.pause(), workers.pause()]),
    unpauseAll: () => Promise.all([masters.unpause(), workers.unpause()]),
    proxy: new ClusterProxy(parties, [masters, workers]),
    fleet: new Fleet(parties, workers),
    workloads: parties.workloads,
    kubelets: parties.kubelet,
    faults: new Faults(rig),
    get windows() {
      if (!windows) throw new Error('Windows machines need a scenario that judges the windows role');
      return windows;
    },
    get target() {
      const target = processes.find(({ role }) => role === judged);
      if (!target) throw new Error(`no single process plays the ${judged}`);
      return target;
    },
    size: stage.nodes,
    shuffle: (items) => shuffled(items, stage.seed),
    settle: () => waits.settle(),
    silence: () => waits.silence(),
    allow: (condition, limit) => waits.allow(condition, limit),
  };
}
