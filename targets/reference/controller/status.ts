import { isDeepStrictEqual } from 'node:util';
import type { Node } from '../../../helpers/kube/objects.js';
import { pools } from '../../../helpers/openshift/kinds.js';
import type { Pool, PoolStatus } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { withConditions } from '../conditions.js';
import { isAtRest, isFailing, isInService, read } from './membership.js';

export async function syncStatus(api: Api, pool: Pool, members: Node[]): Promise<void> {
  const { configuration, paused } = pool.spec;
  const updated = members.filter((node) => isAtRest(node) && read(node, 'currentConfig') === configuration?.name);
  const ready = updated.filter(isInService).length;
  const failing = members.filter(isFailing).length;
  const finished = ready === members.length;
  const status: PoolStatus = {
    ...pool.status,
    ...(finished && { configuration }),
    observedGeneration: pool.metadata.generation,
    machineCount: members.length,
    updatedMachineCount: updated.length,
    readyMachineCount: ready,
    unavailableMachineCount: members.filter((node) => !isInService(node)).length,
    degradedMachineCount: failing,
    conditions: withConditions(pool.status?.conditions, {
      Updated: finished,
      Updating: !finished && !paused,
      NodeDegraded: failing > 0,
      Degraded: failing > 0,
    }),
  };
  if (!isDeepStrictEqual(status, pool.status)) await api.write(pools, pool, { status }, 'status');
}
