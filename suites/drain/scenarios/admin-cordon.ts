import { scenario } from '../../../helpers/world/scenario.js';
import { keepsAdminCordon } from '../requirements/keeps-admin-cordon.js';

export const adminCordon = scenario('a rollout meets a cordoned node', {
  judges: [keepsAdminCordon],
  inDialects: ['drained'],
  async run({ workers, settle }) {
    const [cordoned, ...others] = await workers.addNodes(3);
    await Promise.all([cordoned.cordon(), workers.setMaxUnavailable(2)]);
    await workers.untilCounted();
    await workers.changeConfig();
    await workers.untilNodesUpdated(others);
    await settle();
    // A controller that left the node until last may have taken it just now.
    if (workers.isTargeted(cordoned)) await workers.untilNodesUpdated([cordoned]);
    // Unlike the first, this node still carries the last request of its update.
    await others[0].cordon();
    await settle();
  },
});
