import { proxyUrl, scenario } from '../../authoring.js';
import { appliesOnce } from '../requirements/applies-once.js';
import { pausedHolds } from '../requirements/paused-holds.js';

export const twoChangesWhilePaused = scenario('the proxy changes twice before the pools are unpaused', {
  judges: [pausedHolds, appliesOnce],
  async run({ proxy, pauseAll, unpauseAll, settle, untilUpdated }) {
    await proxy.addThreeNodes();
    await pauseAll();
    for (const name of ['proxy-1', 'proxy-2']) {
      await proxy.set({ httpsProxy: proxyUrl(name, { password: true }) });
      await proxy.untilPoolsFollow();
      await settle();
    }
    await unpauseAll();
    await untilUpdated();
    await settle();
  },
});
