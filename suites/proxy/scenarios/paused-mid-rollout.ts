import { proxyUrl, scenario } from '../../authoring.js';
import { pausedHolds } from '../requirements/paused-holds.js';

export const pausedMidRollout = scenario('a pool is paused in mid-rollout', {
  judges: [pausedHolds],
  async run({ proxy, workers, settle }) {
    await workers.addNodes(2);
    workers.skipDrains();
    await workers.untilUpdated();
    const daemons = workers.holdDaemons('start');
    await workers.changeConfig();
    const first = await workers.untilTargeted();
    await workers.pause();
    daemons.end();
    if (first) await workers.untilNodesUpdated([first]);
    await settle();

    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await settle();
    await workers.unpause();
    await workers.untilUpdated();
  },
});
