import { scenario } from '../../../helpers/world/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { countsFollowNodes } from '../requirements/counts-follow-nodes.js';

export const nodeLeavesCustomPool = scenario('a node is relabelled out of a custom pool', {
  judges: [countsFollowNodes, controllerStaysUp],
  async run({ workers, addPool, kubelets, untilCountsMatch, untilQuiet }) {
    kubelets.stopHeartbeats();
    const infra = await addPool('infra');
    const [node] = await infra.addNodes(2);
    await untilCountsMatch();
    // Any other event would wake the pool, and hide that the move did not.
    await untilQuiet();
    await node.removeRole(infra.name);
    await workers.untilUpdated();
    await untilCountsMatch();
  },
});
