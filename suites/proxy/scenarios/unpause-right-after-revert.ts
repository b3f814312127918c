import { proxyUrl, scenario } from '../../authoring.js';
import { instantUnpause } from '../requirements/instant-unpause.js';

export const unpauseRightAfterRevert = scenario('a pool is unpaused right after the revert', {
  judges: [instantUnpause],
  async run({ proxy, workers, pauseAll, settle }) {
    await proxy.addThreeNodes();
    await pauseAll();
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await settle();
    await proxy.remove();
    await workers.unpause();
    await proxy.untilPoolsFollow();
    await settle();

    // The witness: the same pool does roll for a change that stays.
    await workers.changeConfig();
    await workers.untilTargeted();
  },
});
