import type { Kubelet } from '../actors/kubelet.js';
import { runWorkloadControllers } from '../actors/workload-controllers.js';
import type { Harness } from '../harness/harness.js';
import { RoleProcess } from '../harness/role-process.js';
import { installShipments } from '../harness/shipped/install.js';
import type { Waits } from '../harness/waits.js';
import type { Role } from '../history/events.js';
import type { Snapshot } from '../history/facts.js';
import { WindowsCloud } from '../hosts/windows/windows-cloud.js';
import type { KubeClient } from '../kube/client.js';
import { countsShortfall } from '../openshift/counts.js';
import { pools } from '../openshift/kinds.js';
import { Actors } from './actors.js';
import { addObjects, createBaseline, poolObject } from './baseline.js';
import { DialectPool } from './dialect-pool.js';
import { EgressProxy } from './egress-proxy.js';
import { Faults } from './faults.js';
import { Fleet } from './fleet.js';
import type { Pods } from './pods.js';
import { shuffled } from './random.js';
import { TestPool } from './test-pool.js';
import { WindowsFleet } from './windows-fleet.js';

/** What a scenario is handed. Its members can be destructured. */
export interface World {
  /** The name of the target's dialect, if it has one. `masters` and `workers` are then one pool. */
  dialect?: string;
  masters: TestPool;
  workers: TestPool;
  addPool: (name: string) => Promise<TestPool>;
  /** Waits for every pool. */
  untilUpdated: () => Promise<boolean>;
  untilCountsMatch: () => Promise<boolean>;
  pauseAll: () => Promise<unknown>;
  unpauseAll: () => Promise<unknown>;
  proxy: EgressProxy;
  fleet: Fleet;
  readonly windows: WindowsFleet;
  workloads: Pods;
  kubelets: Kubelet;
  faults: Faults;
  /** The process of the role that the scenario is about. Daemons belong to their hosts. */
  readonly target: RoleProcess;
  /** An administrator's. Its writes are recorded, and what it creates is removed with the scenario. */
  client: KubeClient;
  /** The recorded facts as they are now. */
  cluster: Snapshot;
  /** Waits for something that the target owes. */
  until: Waits['until'];
  /** `--nodes` */
  size: number;
  /** `--seed` */
  seed: number;
  shuffle: <T>(items: readonly T[]) => T[];
  settle: Waits['settle'];
  untilQuiet: Waits['untilQuiet'];
  /** @deprecated Use `untilQuiet`. */
  silence: Waits['untilQuiet'];
  allow: Waits['allow'];
}

// An operator may wait for that, and must then not be blamed.
const noRollouts = "the cluster's own controllers roll out no Deployment or DaemonSet. Let nlc create the kind cluster";

/** Fills a clean cluster, and starts the roles in it. */
export async function buildWorld(harness: Harness, judged: Role, actors = new Actors(harness)): Promise<World> {
  const { waits, recorder, env } = harness;
  await createBaseline(harness.as('harness'));
  await installShipments(harness, async () => {
    await addObjects(
      harness.as('harness'),
      Object.values(env.roles).flatMap(({ objects }) => objects),
    );
    await actors.agent?.prepare();
  });
  if (env.roles.operator) {
    if (harness.hasWorkloadControllers) waits.hinder(noRollouts);
    else await runWorkloadControllers(harness);
  }
  await harness.sync();
  const processes = Object.entries(env.roles)
    .filter(([role]) => role !== 'daemon')
    .map(([role, roleLaunch]) => new RoleProcess(harness, role as Role, roleLaunch));
  const windowsCloud = env.roles.windows && new WindowsCloud(harness, actors.kubelet, env.roles.windows);
  const windows = windowsCloud && new WindowsFleet(actors, windowsCloud);
  await processes.find(({ role }) => role === 'windows')?.prepare(await windowsCloud?.surroundings());
  await Promise.all(processes.map((process) => process.start()));
  const all = actors.agent && new DialectPool(actors, actors.agent);
  const [masters, workers] = [all ?? new TestPool(actors, 'master'), all ?? new TestPool(actors, 'worker')];
  const added: TestPool[] = [];
  return {
    dialect: env.dialect?.stored.name,
    masters,
    workers,
    async addPool(name) {
      await actors.admin.create(pools, poolObject(name));
      const pool = new TestPool(actors, name);
      added.push(pool);
      return pool;
    },
    untilUpdated: () => all?.untilUpdated() ?? TestPool.untilAllUpdated(masters, workers, ...added),
    untilCountsMatch: () => waits.until('counts that match the nodes', () => countsShortfall(recorder)?.reason ?? true),
    pauseAll: () => Promise.all([masters.pause(), workers.pause()]),
    unpauseAll: () => Promise.all([masters.unpause(), workers.unpause()]),
    proxy: new EgressProxy(actors, [masters, workers]),
    fleet: new Fleet(actors, workers),
    workloads: actors.workloads,
    kubelets: actors.kubelet,
    faults: new Faults(harness),
    get windows() {
      if (!windows) throw new Error('Windows machines need a scenario that judges the windows role');
      return windows;
    },
    get target() {
      const target = processes.find(({ role }) => role === judged);
      if (!target) throw new Error(`no single process plays the ${judged}`);
      return target;
    },
    client: actors.admin,
    cluster: recorder,
    until: (goal, probe) => waits.until(goal, probe),
    size: env.nodes,
    seed: env.seed,
    shuffle: (items) => shuffled(items, env.seed),
    settle: () => waits.settle(),
    untilQuiet: () => waits.untilQuiet(),
    silence: () => waits.untilQuiet(),
    allow: (condition, limit) => waits.allow(condition, limit),
  };
}
