import type { TestMachineSet } from '../../helpers/world/test-machine-set.js';
import { workload, type WorkloadWorld } from '../../helpers/world/workload.js';
import { countsFollowNodes } from './requirements/counts-follow-nodes.js';
import { nodeJoins } from './requirements/node-joins.js';

/** A MachineSet grows to two machines, and shrinks to one. */
export const upAndDown = workload({
  name: 'scale',
  owes: { controller: [countsFollowNodes], daemon: [nodeJoins] },
  moves: ['add-role', 'remove-role', 'change-role', 'cordon', 'delete-node', 'pause'],
  async prepare({ fleet, kubelets, untilUpdated }) {
    kubelets.stopHeartbeats();
    const set = await fleet.addMachineSet({ leftovers: true });
    await untilUpdated();
    return set;
  },
  steps: [
    { name: 'scale-up', replicas: 2 },
    { name: 'scale-down', replicas: 1 },
  ].map(({ name, replicas }) => ({
    name,
    async run({ untilUpdated, untilCountsMatch, settle }: WorkloadWorld, set: TestMachineSet) {
      await set.scale(replicas);
      await untilUpdated();
      await untilCountsMatch();
      await settle();
    },
  })),
  async converge({ fleet, untilUpdated, untilCountsMatch }) {
    if ((await untilUpdated()) && (await untilCountsMatch())) await fleet.inspectHosts();
  },
});
