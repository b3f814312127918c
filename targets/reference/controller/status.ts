import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Node } from '../../../helpers/kube/objects.js';
import { pools } from '../../../helpers/openshift/kinds.js';
import type { Pool, PoolStatus } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { withConditions } from '../conditions.js';
import { has } from '../defects.js';
import { isAtRest, isFailing, isInService, isReady, read } from './membership.js';

const quotedReasons = 10;

const showsAsFailing = (node: Node): boolean =>
  isFailing(node) && !has('hide-degraded') && !(has('hide-unreconcilable') && read(node, 'state') !== 'Degraded');

export async function syncStatus(api: Api, pool: Pool, members: Node[]): Promise<void> {
  const { configuration, paused } = pool.spec;
  const updated = members.filter(
    (node) =>
      (isAtRest(node) || (has('count-degraded-as-updated') && isFailing(node))) &&
      read(node, 'currentConfig') === configuration?.name,
  );
  const targeted = members.filter((node) => read(node, 'desiredConfig') === configuration?.name);
  const ready = updated.filter(has('ready-while-cordoned') ? isReady : isInService).length;
  const failing = members.filter(showsAsFailing);
  const reasons = failing.map((node) => `${node.metadata.name}: ${read(node, 'reason') ?? 'no reason'}`).sort();
  const finished = has('updated-when-targeted') ? targeted.length === members.length : ready === members.length;
  const status: PoolStatus = {
    ...pool.status,
    ...(finished && { configuration }),
    ...(!has('omit-observed-generation') && { observedGeneration: pool.metadata.generation }),
    machineCount: members.length,
    updatedMachineCount: (has('count-targeted-as-updated') ? targeted : updated).length,
    readyMachineCount: ready,
    unavailableMachineCount: members.filter(
      (node) => !isInService(node) && (isReady(node) || !has('available-while-not-ready')),
    ).length,
    degradedMachineCount: failing.length,
    conditions: withConditions(
      pool.status?.conditions,
      {
        Updated: finished,
        Updating: !finished && (!paused || has('updating-while-paused')),
        NodeDegraded: failing.length > 0,
        Degraded: failing.length > 0,
      },
      { NodeDegraded: reasons.slice(0, quotedReasons).join('; ') },
    ),
  };
  if (has('stamp-status')) await sleep(100).then(() => Object.assign(status, { lastSyncTime: Date.now() }));
  if (!isDeepStrictEqual(status, pool.status)) await api.write(pools, pool, { status }, 'status');
}
