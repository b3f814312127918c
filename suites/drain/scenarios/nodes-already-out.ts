import { scenario } from '../../../helpers/world/scenario.js';
import { maxUnavailable } from '../requirements/max-unavailable.js';

export const nodesAlreadyOut = scenario('nodes are NotReady, cordoned or Degraded', {
  judges: [maxUnavailable],
  inDialects: ['settable-limit', 'counts-unavailable'],
  async run({ workers, settle }) {
    const [notReady, cordoned] = await workers.addNodes(5);
    await Promise.all([notReady.setReady(false), cordoned.cordon(), workers.setMaxUnavailable(3)]);
    await workers.untilCounted();
    const daemons = workers.holdDaemons('start');
    await workers.changeConfig();
    await (await workers.untilTargeted())?.reportDegraded();
    await settle();

    await Promise.all([notReady.setReady(true), cordoned.uncordon()]);
    daemons.end();
    await workers.untilUpdated();
  },
});
