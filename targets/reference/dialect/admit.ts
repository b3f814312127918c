import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { isDeleted, isOurs, type NodeDrain, nodeDrains, policies } from './kinds.js';

const isReady = ({ status }: Node): boolean =>
  has('dialect-ignore-not-ready') ||
  (status?.conditions ?? []).some(({ type, status }) => type === 'Ready' && status === 'True');

/** Admits as many waiting drains as the policy has room for. It reads live, since a cache may lack its last admission. */
export async function admit(api: Api, cache: ReadonlyMap<string, NodeDrain>): Promise<void> {
  const cached = [...cache.values()];
  if (!cached.some((drain) => isOurs(drain) && !drain.status?.phase)) return;
  const drains = has('dialect-admit-from-cache') ? cached : (await api.list(nodeDrains)).items;
  const [{ items: all }, { spec }] = await Promise.all([api.list(nodes), api.get(policies, 'default')]);
  const limit = spec.maxUnavailable;
  const allowed = typeof limit === 'number' ? limit : Math.max(1, Math.floor((parseInt(limit) * all.length) / 100));
  const admitted = new Set(
    drains.filter((drain) => isOurs(drain) && drain.status?.phase).map(({ metadata }) => metadata.name),
  );
  const available = new Set(
    all
      .filter((node) => isReady(node) && !node.spec?.unschedulable && !admitted.has(node.metadata.name))
      .map(({ metadata }) => metadata.name),
  );
  let room = allowed - (all.length - available.size);
  for (const drain of drains.filter((one) => isOurs(one) && !isDeleted(one) && available.has(one.metadata.name))) {
    if (room < 1) return;
    const write = api.write(nodeDrains, drain, { status: { phase: 'Admitted' } }, 'status');
    if (await (has('dialect-admit-from-cache') ? write.catch(() => undefined) : write)) room -= 1;
  }
}
