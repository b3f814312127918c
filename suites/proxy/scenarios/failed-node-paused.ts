import { proxyUrl, scenario } from '../../authoring.js';
import { pausedHolds } from '../requirements/paused-holds.js';

export const failedNodePaused = scenario('a pool is paused after a node has failed its update', {
  judges: [pausedHolds],
  async run({ proxy, workers, settle }) {
    await workers.addNodes(2);
    workers.skipDrains();
    await workers.untilUpdated();
    const daemons = workers.holdDaemons('start');
    await workers.changeConfig();
    const failed = await workers.untilTargeted();
    await failed?.reportDegraded();
    await workers.pause();

    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await settle();
    await workers.unpause();
    await failed?.reportRepaired();
    daemons.end();
    await workers.untilUpdated();
  },
});
