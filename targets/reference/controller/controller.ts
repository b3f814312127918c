import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import { controllerConfigs, machineConfigs, pools } from '../../../helpers/openshift/kinds.js';
import type { ControllerConfig, Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log, workQueue } from '../loop.js';
import type { Caches } from './caches.js';
import { Drainer, isRequested } from './drain.js';
import { nodesOf, poolNameOf } from './membership.js';
import { paceRollout } from './pace.js';
import { syncRendered } from './render.js';
import { rescueFailed } from './rescue.js';
import { syncStatus } from './status.js';

const largePool = 20;
const restMsPerNode = 0.5;

async function followLate(api: Api, changed: () => void): Promise<Caches['controllerConfigs']> {
  const late = new Map<string, ControllerConfig>();
  await api.follow(controllerConfigs, (name, _, after) =>
    setTimeout(() => after && late.set(name, after) && changed(), 400),
  );
  return late;
}

export async function runController(api: Api): Promise<void> {
  let started = false;
  const wakeAll = (): void => {
    if (started) for (const name of caches.pools.keys()) wakePool(name);
  };
  const nodeChanged = (name: string, before: Node | undefined, after: Node | undefined): void => {
    if (!started) return;
    if (after && isRequested(after)) wakeDrain(name);
    if (!after && has('crash-on-deleted-node')) process.exit(2);
    if (!after && has('ignore-node-deletion')) return;
    for (const node of after && has('forget-old-pool') ? [after] : [before, after]) {
      const pool = node && poolNameOf(node, [...caches.pools.values()]);
      if (pool) wakePool(pool);
    }
  };
  const poolChanged = (name: string, before: Pool | undefined, after: Pool | undefined): void => {
    if (!isDeepStrictEqual(before?.spec.nodeSelector, after?.spec.nodeSelector)) wakeAll();
    else if (started) wakePool(name);
  };
  const [nodeCache, poolCache, configCache, controllerConfigCache] = await Promise.all([
    api.follow(nodes, nodeChanged),
    api.follow(pools, poolChanged),
    api.follow(machineConfigs, wakeAll),
    has('render-late') ? followLate(api, wakeAll) : api.follow(controllerConfigs, wakeAll),
  ]);
  const caches: Caches = {
    nodes: nodeCache,
    pools: poolCache,
    machineConfigs: configCache,
    controllerConfigs: controllerConfigCache,
  };

  const drainer = new Drainer(api, caches.nodes);
  const wakeDrain = workQueue((name) => drainer.reconcile(name));
  const wakePool = workQueue(async (name) => {
    const pool = caches.pools.get(name);
    if (!pool || (await syncRendered(api, caches, pool))) return;
    const members = nodesOf(name, caches.nodes.values(), [...caches.pools.values()]);
    await rescueFailed(api, pool, members);
    await paceRollout(api, pool, members);
    await syncStatus(api, pool, members);
    // A pass reads every node, so a large pool lets changes gather before the next.
    if (members.length >= largePool) await sleep(members.length * restMsPerNode);
  });

  started = true;
  log('the controller has started');
  wakeAll();
  for (const [name, node] of caches.nodes) if (isRequested(node)) wakeDrain(name);
}
