import { ignoreNotFound } from '../kube/client.js';
import { machines, nodes, pools } from '../kube/kinds.js';
import { nodeRoleLabel } from '../kube/names.js';
import type { Parties } from '../scenario/parties.js';
import { TestNode } from '../scenario/test-node.js';
import { TestPool } from '../scenario/test-pool.js';
import { awaitsAcknowledgement, poolOf } from '../verdicts/pools.js';
import type { Move } from './schedule.js';

/** The pool that a node is given the role of. It must exist before the move. */
export const otherPool = 'infra';
export const needsOtherPool = (move: string | undefined): boolean => move === 'add-role' || move === 'change-role';

/** Takes back a move that would keep any correct target from finishing. */
export type Undo = () => Promise<unknown>;

async function relabel({ admin }: Parties, node: string, roles: Record<string, '' | null>): Promise<void> {
  const labels = Object.fromEntries(Object.entries(roles).map(([role, value]) => [nodeRoleLabel(role), value]));
  await admin.patch(nodes, node, { metadata: { labels } });
}

async function cordon(parties: Parties, name: string): Promise<Undo> {
  const node = new TestNode(parties, name);
  const { waits } = parties.rig;
  await node.cordon();
  const isUpdating = ({ facts } = node): boolean =>
    facts !== undefined && (facts.currentConfig !== facts.desiredConfig || awaitsAcknowledgement(facts));
  return async () => {
    await waits.linger();
    // To uncordon a node in the middle of its update would be a second disturbance.
    await waits.allow(() => !node.facts?.unschedulable || !isUpdating(), 'progress');
    if (node.facts && !isUpdating()) await node.uncordon().catch(ignoreNotFound);
  };
}

async function pause({ rig: { recorder, waits }, admin }: Parties, node: string): Promise<Undo> {
  const facts = recorder.get('Node', node);
  const pool = (facts && poolOf(facts, recorder.all('MachineConfigPool'))) ?? 'worker';
  await admin.patch(pools, pool, { spec: { paused: true } });
  return async () => {
    await waits.linger();
    await admin.patch(pools, pool, { spec: { paused: false } });
  };
}

/** A worker joins on the config that the node is leaving. */
async function addNode(parties: Parties, node: string): Promise<void> {
  const config = parties.rig.recorder.get('Node', node)?.currentConfig;
  if (config) await new TestPool(parties, 'worker').registerHostless('latecomer-1', config);
}

async function deleteNode({ rig: { recorder, waits }, admin }: Parties, node: string): Promise<Undo> {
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

/** What administrators do to a node, or to its pool. */
export const makeMove: Record<Move, (parties: Parties, node: string) => Promise<Undo | void>> = {
  'add-role': (parties, node) => relabel(parties, node, { [otherPool]: '' }),
  'remove-role': (parties, node) => relabel(parties, node, { worker: null }),
  'change-role': (parties, node) => relabel(parties, node, { worker: null, [otherPool]: '' }),
  cordon,
  uncordon: (parties, node) => new TestNode(parties, node).uncordon(),
  taint: (parties, node) => new TestNode(parties, node).taint('nlc.invalid/foreign'),
  'add-node': addNode,
  'delete-node': deleteNode,
  pause,
};
