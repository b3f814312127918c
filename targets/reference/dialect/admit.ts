import type { Node } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { type DrainPolicy, isDeleted, isOurs, type NodeDrain, nodeDrains } from './kinds.js';

export interface Caches {
  drains: ReadonlyMap<string, NodeDrain>;
  nodes: ReadonlyMap<string, Node>;
  policies: ReadonlyMap<string, DrainPolicy>;
}

const isReady = ({ status }: Node): boolean =>
  (status?.conditions ?? []).some(({ type, status }) => type === 'Ready' && status === 'True');

/** The drains that wait on an available node, and how many of them the policy has room for. */
function queueOf(drains: NodeDrain[], { nodes, policies }: Caches): { waiting: NodeDrain[]; room: number } {
  const limit = policies.get('default')?.spec.maxUnavailable ?? 0;
  const allowed = typeof limit === 'number' ? limit : Math.max(1, Math.floor((parseInt(limit) * nodes.size) / 100));
  const admitted = new Set(
    drains.filter((drain) => isOurs(drain) && drain.status?.phase).map(({ metadata }) => metadata.name),
  );
  const available = new Set(
    [...nodes].flatMap(([name, node]) =>
      isReady(node) && !node.spec?.unschedulable && !admitted.has(name) ? name : [],
    ),
  );
  const forgotten = has('dialect-ignore-not-ready')
    ? [...nodes].filter(([name, node]) => !isReady(node) && !admitted.has(name)).length
    : 0;
  return {
    waiting: drains.filter((drain) => isOurs(drain) && !isDeleted(drain) && available.has(drain.metadata.name)),
    room: allowed - (nodes.size - available.size) + forgotten,
  };
}

export async function admit(api: Api, caches: Caches): Promise<void> {
  const cached = queueOf([...caches.drains.values()], caches);
  if (cached.room < 1 || cached.waiting.length === 0) return;
  // The cache may lack its own last admission.
  const queue = has('dialect-admit-from-cache') ? cached : queueOf((await api.list(nodeDrains)).items, caches);
  for (const drain of queue.waiting) {
    if (queue.room < 1) return;
    const write = api.write(nodeDrains, drain, { status: { phase: 'Admitted' } }, 'status');
    if (await (has('dialect-admit-from-cache') ? write.catch(() => undefined) : write)) queue.room -= 1;
  }
}
