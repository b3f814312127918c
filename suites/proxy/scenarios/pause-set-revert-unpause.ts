import { proxyUrl, scenario } from '../../authoring.js';
import { revertNoMaintenance } from '../requirements/revert-no-maintenance.js';

export const pauseSetRevertUnpause = scenario('pause, set a proxy, revert, unpause', {
  judges: [revertNoMaintenance],
  async run({ proxy, masters, workers, pauseAll, unpauseAll, settle }) {
    await proxy.addThreeNodes();
    await pauseAll();
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await settle();
    await proxy.remove();
    await proxy.untilPoolsFollow();
    await settle();
    await unpauseAll();
    await settle();

    // The witness: the same pools do roll for a change that stays.
    await Promise.all([masters.changeConfig(), workers.changeConfig()]);
    await Promise.all([masters.untilTargeted(), workers.untilTargeted()]);
  },
});
