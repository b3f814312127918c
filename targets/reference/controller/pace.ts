import { hasStatus, ignoreNotFound } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import type { Node } from '../../../helpers/kube/objects.js';
import { controllerConfigs, machineConfigs, pools } from '../../../helpers/openshift/kinds.js';
import { annotations, controllerConfigName } from '../../../helpers/openshift/names.js';
import type { Pool } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { does } from '../styles.js';
import { liftEarlyCordon, withEarlyCordon } from './early-cordon.js';
import { isAtRest, isCordoned, isFailing, isInService, isReady, nodesOf, read } from './membership.js';
import { render } from './render.js';
import { syncTaint } from './taint.js';

function budgetOf({ spec: { maxUnavailable = 1 } }: Pool, size: number): number {
  if (typeof maxUnavailable === 'number') return Math.max(1, maxUnavailable);
  const round = has('round-percentage-up') ? Math.ceil : Math.floor;
  return Math.max(has('round-down-to-zero') ? 0 : 1, round((Number(maxUnavailable.replace('%', '')) * size) / 100));
}

const readyAtStart = new Map<string, boolean>();

function wasReadyAtStart({ spec }: Pool, node: Node): boolean {
  const key = `${spec.configuration?.name} ${node.metadata.name}`;
  if (!readyAtStart.has(key)) readyAtStart.set(key, isReady(node));
  return readyAtStart.get(key) === true;
}

function usesBudget(pool: Pool, node: Node): boolean {
  if (has('ignore-not-ready') || (has('read-readiness-once') && wasReadyAtStart(pool, node)))
    return isCordoned(node) || !isAtRest(node);
  if (has('ignore-degraded') && isFailing(node)) return false;
  return !isInService(node);
}

const plans = new Map<string | undefined, Set<string>>();

function isPlanned({ spec }: Pool, members: Node[], node: Node): boolean {
  const plan = plans.get(spec.configuration?.name) ?? new Set(members.map(({ metadata }) => metadata.name));
  plans.set(spec.configuration?.name, plan);
  return plan.has(node.metadata.name);
}

function nextNodes(pool: Pool, members: Node[]): { room: number; candidates: Node[] } {
  const outdated = members.filter(
    (node) =>
      read(node, 'desiredConfig') !== pool.spec.configuration?.name &&
      (!has('plan-rollout-once') || isPlanned(pool, members, node)),
  );
  const candidates = outdated.filter(
    (node) => isReady(node) && isAtRest(node) && (!isCordoned(node) || has('target-cordoned')),
  );
  const ignoresPause = has('ignore-pause') || (has('finish-rollout-when-paused') && outdated.length < members.length);
  const room =
    pool.spec.paused && !ignoresPause
      ? 0
      : budgetOf(pool, members.length) - members.filter((node) => usesBudget(pool, node)).length;
  return { room: Math.min(room, candidates.length), candidates };
}

const configsSeen = new Set<string>();

function nextConfig({ metadata, spec }: Pool, node: Node): string | undefined {
  const queue = [...configsSeen].filter((name) => name.startsWith(`rendered-${metadata.name}-`));
  return queue[queue.indexOf(read(node, 'currentConfig') ?? '') + 1] ?? spec.configuration?.name;
}

/** The pool and its nodes as they are right now. Undefined while the pool's target is about to change. */
async function liveView(api: Api, name: string): Promise<{ pool: Pool; members: Node[] } | undefined> {
  const { items: allPools } = await api.list(pools);
  const [configs, controllerConfig, allNodes] = await Promise.all([
    api.list(machineConfigs),
    api.get(controllerConfigs, controllerConfigName),
    api.list(nodes),
  ]);
  const pool = allPools.find(({ metadata }) => metadata.name === name);
  const isCurrent =
    pool && render(pool, configs.items, controllerConfig).metadata.name === pool.spec.configuration?.name;
  if (!pool || (!isCurrent && !has('render-late'))) return undefined;
  return { pool, members: nodesOf(name, allNodes.items, allPools) };
}

async function target(api: Api, node: Node, desiredConfig: string | undefined, spares: Node[]): Promise<void> {
  try {
    const sent = annotations({ desiredConfig });
    const patch = does('cordon-when-targeting') ? withEarlyCordon(sent) : { metadata: { annotations: sent } };
    await api.write(nodes, node, patch).catch(ignoreNotFound);
    log(`node ${node.metadata.name} is sent to ${desiredConfig}`);
  } catch (error) {
    const spare = has('next-node-on-timeout') && hasStatus(error, 504) ? spares.pop() : undefined;
    if (!spare) throw error;
    await target(api, spare, desiredConfig, spares);
  }
}

/** Lets every write end before it throws, so that the next pass sees them all. */
async function all(writes: Promise<void>[]): Promise<void> {
  await Promise.allSettled(writes);
  await Promise.all(writes);
}

/** The cache only tells when to look. Nodes are taken from a live list, which shows every earlier write of its own. */
export async function paceRollout(api: Api, cachedPool: Pool, cachedMembers: Node[]): Promise<void> {
  if (has('roll-every-config')) configsSeen.add(cachedPool.spec.configuration?.name ?? '');
  const live =
    nextNodes(cachedPool, cachedMembers).room > 0 ? await liveView(api, cachedPool.metadata.name) : undefined;
  const { pool, members } = live ?? { pool: cachedPool, members: cachedMembers };
  const { room, candidates } = live ? nextNodes(pool, members) : { room: 0, candidates: [] };
  if (live && has('raise-max-unavailable') && pool.spec.maxUnavailable !== '100%')
    return void (await api.write(pools, pool, { spec: { maxUnavailable: '100%' } }));
  await all(members.map((node) => liftEarlyCordon(api, node)));
  if (does('reverse-order')) candidates.reverse();
  const taken = new Set(candidates.splice(0, Math.max(0, room)));
  await all([...taken].map((node) => target(api, node, nextConfig(pool, node), candidates)));
  await all(members.filter((node) => !taken.has(node)).map((node) => syncTaint(api, pool, node)));
}
