import { ignoreNotFound } from '../../helpers/kube/client.js';
import { nodes } from '../../helpers/kube/kinds.js';
import { machines, pools } from '../../helpers/openshift/kinds.js';
import { nodeRoleLabel } from '../../helpers/openshift/names.js';
import { isAvailable, poolOf } from '../../helpers/openshift/pools.js';
import type { Actors } from '../../helpers/world/actors.js';
import { testNode } from '../../helpers/world/dialect-node.js';
import { TestNode } from '../../helpers/world/test-node.js';
import { TestPool } from '../../helpers/world/test-pool.js';
import type { Move, Workload } from '../../helpers/world/workload.js';
import type { Target } from '../../targets/target.js';

/** The others are about pools and configs. */
const dialectMoves: readonly Move[] = ['cordon', 'uncordon', 'taint', 'delete-node', 'protect-pod'];

/** The workloads with only those moves that mean something to the target. */
export const workloadsFor = (workloads: Workload[], { dialect }: Pick<Target, 'dialect'>): Workload[] =>
  dialect
    ? workloads.map((one) => ({ ...one, moves: one.moves.filter((move) => dialectMoves.includes(move)) }))
    : workloads;

/** The pool that a node is given the role of. It must exist before the move. */
export const otherPool = 'infra';
export const needsOtherPool = (move: string | undefined): boolean => move === 'add-role' || move === 'change-role';

/** Takes back a move that would keep any correct target from finishing. */
export type Undo = () => Promise<unknown>;

async function relabel({ admin }: Actors, node: string, roles: Record<string, '' | null>): Promise<void> {
  const labels = Object.fromEntries(Object.entries(roles).map(([role, value]) => [nodeRoleLabel(role), value]));
  await admin.patch(nodes, node, { metadata: { labels } });
}

async function cordon(actors: Actors, name: string): Promise<Undo> {
  const node = testNode(actors, name);
  const { waits } = actors.harness;
  await node.cordon();
  return async () => {
    await waits.linger();
    // To uncordon a node in the middle of its update would be a second disturbance.
    await waits.allow(() => !node.facts?.unschedulable || !node.updating, 'progress');
    if (node.facts && !node.updating) await node.uncordon().catch(ignoreNotFound);
  };
}

async function pause({ harness: { recorder, waits }, admin }: Actors, node: string): Promise<Undo> {
  const facts = recorder.get('Node', node);
  const pool = (facts && poolOf(facts, recorder.all('MachineConfigPool'))) ?? 'worker';
  await admin.patch(pools, pool, { spec: { paused: true } });
  return async () => {
    await waits.linger();
    await admin.patch(pools, pool, { spec: { paused: false } });
  };
}

/** A worker joins on the config that the node is leaving. */
async function addNode(actors: Actors, node: string): Promise<void> {
  const config = actors.harness.recorder.get('Node', node)?.currentConfig;
  if (config) await new TestPool(actors, 'worker').registerHostless('latecomer-1', config);
}

async function deleteNode({ harness: { recorder, waits }, admin }: Actors, node: string): Promise<Undo> {
  // The Machine API would wait for ever for a node that went before it was linked.
  await waits.allow(() => !recorder.all('Machine').some(([, { phase }]) => phase === 'Provisioned'));
  await admin.delete(nodes, node);
  // A kubelet does not register again, so a health check replaces the Machine that has lost its node.
  return async () => {
    await waits.linger();
    for (const [key, machine] of recorder.all('Machine'))
      if (machine.node === node && !machine.deleting) await admin.delete(machines, key);
  };
}

/** A worker that is at rest, has no host, and is not the node in hand. Its trouble must count against the pool's room. */
function bystander(actors: Actors, node: string): TestNode | undefined {
  const [name] =
    actors.harness.recorder
      .all('Node')
      .findLast(([other, facts]) => other !== node && nodeRoleLabel('worker') in facts.labels && isAvailable(facts)) ??
    [];
  return name === undefined || actors.harness.env.roles.daemon ? undefined : new TestNode(actors, name);
}

async function loseReadiness(actors: Actors, node: string): Promise<Undo | void> {
  const other = bystander(actors, node);
  await other?.setReady(false);
  return other && (() => actors.harness.waits.linger().then(() => other.setReady(true)));
}

async function degrade(actors: Actors, node: string): Promise<Undo | void> {
  const other = bystander(actors, node);
  await other?.reportDegraded();
  return (
    other &&
    (async () => {
      await actors.harness.waits.linger();
      // Its daemon may have been given a new config meanwhile, which is a repair too.
      if (other.facts?.state === 'Degraded') await actors.daemon.annotate(other.name, { state: 'Done', reason: '' });
    })
  );
}

async function protectPod({ harness: { recorder, waits }, workloads }: Actors, node: string): Promise<Undo | void> {
  const [key] =
    recorder.all('Pod').find(([, pod]) => pod.node === node && pod.type === 'workload' && !pod.terminating) ?? [];
  if (key === undefined) return;
  const free = await workloads.protect({ key, name: key.slice(key.indexOf('/') + 1) });
  return () => waits.linger().then(free);
}

/** What administrators do to a node or its pool, and what befalls it. */
export const makeMove: Record<Move, (actors: Actors, node: string) => Promise<Undo | void>> = {
  'add-role': (actors, node) => relabel(actors, node, { [otherPool]: '' }),
  'remove-role': (actors, node) => relabel(actors, node, { worker: null }),
  'change-role': (actors, node) => relabel(actors, node, { worker: null, [otherPool]: '' }),
  cordon,
  uncordon: (actors, node) => new TestNode(actors, node).uncordon(),
  taint: (actors, node) => new TestNode(actors, node).taint('nlc.invalid/foreign'),
  'add-node': addNode,
  'delete-node': deleteNode,
  pause,
  'not-ready': loseReadiness,
  degrade,
  'protect-pod': protectPod,
};
