// A second operator, with no pools and no configs. reference-dialect.yaml describes what it speaks.
import { setTimeout as sleep } from 'node:timers/promises';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';
import { evictPods } from '../controller/evict.js';
import { has } from '../defects.js';
import { log, workQueue } from '../loop.js';
import { admit, type Caches } from './admit.js';
import { drainTaint, finalizer, isDeleted, isOurs, type NodeDrain, nodeDrains, policies } from './kinds.js';

const failedCordons = new Map<string, number>();

function close(api: Api, node: Node, closed: boolean): Promise<Node> {
  const others = (node.spec?.taints ?? []).filter(({ key }) => key !== drainTaint.key);
  const taints = closed || has('dialect-leave-taint') ? [...others, drainTaint] : others;
  return api.write(nodes, node, { spec: { unschedulable: closed || null, taints } });
}

async function cordon(api: Api, node: Node): Promise<void> {
  const { name } = node.metadata;
  if (node.spec?.unschedulable || (has('dialect-skip-failing-cordon') && failedCordons.get(name) === 2)) return;
  if (has('dialect-two-workers'))
    sleep(50)
      .then(() => close(api, node, true))
      .catch(async () => close(api, await sleep(400).then(() => api.get(nodes, name)), true))
      .catch(() => undefined);
  await close(api, node, true).catch((error: unknown) => {
    failedCordons.set(name, (failedCordons.get(name) ?? 0) + 1);
    throw error;
  });
}

async function restore(api: Api, drain: NodeDrain, node: Node | undefined): Promise<void> {
  if (node && drain.status?.phase) {
    const write = close(api, node, false);
    await (has('dialect-restore-despite-error') ? write.catch(() => undefined) : write);
  }
  const finalizers = drain.metadata.finalizers?.filter((one) => one !== finalizer);
  await api.write(nodeDrains, drain, { metadata: { finalizers } });
}

async function serve(api: Api, name: string): Promise<'again' | void> {
  const drain = await api.find(nodeDrains, name);
  if (!drain) return;
  if (isDeleted(drain) && isOurs(drain)) return restore(api, drain, await api.find(nodes, name));
  const revived = isDeleted(drain) && has('dialect-serve-deleted-request');
  if (isDeleted(drain) && !revived) return;
  if (!isOurs(drain) && !revived)
    return void (await api.write(nodeDrains, drain, {
      metadata: { finalizers: [...(drain.metadata.finalizers ?? []), finalizer] },
    }));
  const node = drain.status?.phase === 'Admitted' || revived ? await api.find(nodes, name) : undefined;
  if (!node) return;
  await cordon(api, node);
  if (!(await evictPods(api, name))) return 'again';
  await api.write(nodeDrains, drain, { status: { phase: 'Drained' } }, 'status');
  log(`node ${name}: drained`);
}

export async function runDialectController(api: Api): Promise<void> {
  const caches: Caches = { drains: new Map(), nodes: new Map(), policies: new Map() };
  const wakeDrain = workQueue((name) => serve(api, name));
  const queue = workQueue(() => admit(api, caches));
  const wakeAdmission = (): void => queue('all');
  [caches.drains, caches.nodes, caches.policies] = await Promise.all([
    api.follow(nodeDrains, (name, _, after) => {
      if (after) wakeDrain(name);
      wakeAdmission();
    }),
    api.follow(nodes, wakeAdmission),
    api.follow(policies, wakeAdmission),
  ]);
  log('the controller has started');
  wakeAdmission();
}
