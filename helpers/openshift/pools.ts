// The judges' arithmetic of pools. The reference has its own, so that one mistake cannot hide itself.
import type { NodeFacts, PoolFacts, Snapshot } from '../history/facts.js';
import { type Change, madeBy } from '../history/history.js';
import { selects } from '../kube/selectors.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { osLabel } from './names.js';

export const isCustomPool = (name: string): boolean => name !== 'master' && name !== 'worker';

/** `master` wins over a custom pool, and that over `worker`. A node with two custom pools has none. */
export function poolOf(node: NodeFacts, pools: Iterable<[string, PoolFacts]>): string | undefined {
  if (node.labels[osLabel] === 'windows') return undefined;
  const matching = [...pools].filter(([, pool]) => selects(pool.nodeSelector, node.labels)).map(([name]) => name);
  const custom = matching.filter(isCustomPool);
  if (custom.length > 1) return undefined;
  return matching.includes('master') ? 'master' : (custom[0] ?? matching[0]);
}

export function membersOf(cluster: Snapshot, pool: string): [string, NodeFacts][] {
  const pools = cluster.all('MachineConfigPool');
  return cluster.all('Node').filter(([, node]) => poolOf(node, pools) === pool);
}

const hasWhatIsDesired = (node: NodeFacts): boolean =>
  node.currentConfig === node.desiredConfig && node.currentImage === node.desiredImage;

export const isDone = (node: NodeFacts): boolean =>
  node.state === 'Done' && node.currentConfig !== undefined && hasWhatIsDesired(node);

export const isDegraded = (node: NodeFacts): boolean => node.state === 'Degraded' || node.state === 'Unreconcilable';

export const isAvailable = (node: NodeFacts): boolean => node.ready && !node.unschedulable && isDone(node);

export const awaitsAcknowledgement = (node: NodeFacts): boolean =>
  node.desiredDrain !== undefined && node.desiredDrain !== node.lastAppliedDrain;

export function allowedUnavailable({ maxUnavailable = 1 }: PoolFacts, size: number): number {
  const allowed =
    typeof maxUnavailable === 'number' ? maxUnavailable : Math.floor((parseInt(maxUnavailable) * size) / 100);
  return allowed >= 1 ? allowed : 1;
}

/** Why a node is not at rest on a config, if it is not. */
export function nodeShortfall(key: string, node: NodeFacts, config: string | undefined): Shortfall | undefined {
  const because = (clause: string, reason: string): Shortfall => ({
    kind: 'Node',
    key,
    clause,
    reason: `${key} ${reason}`,
  });
  if (awaitsAcknowledgement(node)) return because('unacknowledged', `got no acknowledgement of ${node.desiredDrain}`);
  if (node.unschedulable) return because('cordoned', 'stayed cordoned');
  if (node.desiredConfig !== config)
    return because('untargeted', node.desiredConfig ? `was not sent to ${config}` : 'reported no config');
  return isDone(node)
    ? undefined
    : because('unfinished', `did not finish its update to ${config} (state ${node.state ?? 'unset'})`);
}

/** Why a pool has not finished its rollout, if it has not. */
export function poolShortfall(cluster: Snapshot, key: string): Shortfall | undefined {
  const because = (clause: string, reason: string): Shortfall => ({
    kind: 'MachineConfigPool',
    key,
    clause,
    reason: `pool ${key} ${reason}`,
  });
  const pool = cluster.get('MachineConfigPool', key);
  if (!pool?.target) return because('unrendered', 'has no rendered config');
  const members = membersOf(cluster, key);
  const behind = members.flatMap(([name, node]) => nodeShortfall(name, node, pool.target) ?? []);
  // The node that is stuck explains more than those that wait for it.
  const stuck = behind.find((node) => cluster.get('Node', node.key)?.desiredConfig === pool.target) ?? behind[0];
  if (stuck) return stuck;
  const updated =
    pool.Updated === 'True' && pool.current === pool.target && pool.updatedMachineCount === members.length;
  return updated ? undefined : because('unreported', 'did not report Updated, although all its nodes are');
}

/** The same for every pool that has nodes. */
export function rolloutShortfall(cluster: Snapshot): Shortfall | undefined {
  return cluster
    .all('MachineConfigPool')
    .filter(([name]) => membersOf(cluster, name).length > 0)
    .map(([name]) => poolShortfall(cluster, name))
    .find(Boolean);
}

/** Whether the controller gave the node a config, or an image, to move to. */
export function isTargeting(change: Change<'Node'>): boolean {
  const { before, after } = change;
  return (
    !!before &&
    !!after &&
    ((before.desiredConfig !== after.desiredConfig && after.desiredConfig !== after.currentConfig) ||
      (before.desiredImage !== after.desiredImage && after.desiredImage !== after.currentImage)) &&
    madeBy(change, 'controller')
  );
}
