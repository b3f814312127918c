import { hasStatus } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import type { Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { does } from '../styles.js';
import { isAtRest, read } from './membership.js';

const updateInProgress = { key: 'UpdateInProgress', effect: 'PreferNoSchedule' };

/** Steers pods away from a node that still waits for its turn. */
export async function syncTaint(api: Api, pool: Pool, node: Node): Promise<void> {
  const desired = read(node, 'desiredConfig');
  const present = node.spec?.taints ?? [];
  const others = present.filter(({ key }) => key !== updateInProgress.key);
  const tainted = others.length < present.length;
  const waiting = !does('no-taints') && desired !== undefined && desired !== pool.spec.configuration?.name;
  if (waiting === tainted || (waiting && pool.spec.paused)) return;
  if (!waiting && has('untaint-only-when-updating') && isAtRest(node)) return;
  const patch = { spec: { taints: waiting ? [...others, updateInProgress] : others } };
  const write = has('overwrite-taints') ? api.patch(nodes, node.metadata.name, patch) : api.write(nodes, node, patch);
  // After a conflict, the newer node comes by itself and wakes the pool.
  await write.catch((error: unknown) => {
    if (!hasStatus(error, 404, 409)) throw error;
  });
}
