import { proxyUrl, scenario } from '../../authoring.js';
import { leavesNoTaints } from '../requirements/leaves-no-taints.js';

export const revertMidRollout = scenario('a proxy is reverted mid-rollout', {
  judges: [leavesNoTaints],
  async run({ proxy, workers, settle }) {
    await workers.addNodes(2);
    // So that a controller from before the drain handshake can be judged too.
    workers.skipDrains();
    await workers.untilUpdated();
    const daemons = workers.holdDaemons('start');
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await workers.untilTargeted();
    await settle();
    await proxy.remove();
    await proxy.untilPoolsFollow();
    daemons.end();
    await workers.untilUpdated();
    await workers.untilUntainted();
  },
});
