import { proxyUrl, scenario } from '../../authoring.js';
import { revertRestores } from '../requirements/revert-restores.js';

export const setAndRevert = scenario('a proxy is set and reverted on paused pools', {
  judges: [revertRestores],
  async run({ proxy, pauseAll, settle, untilUpdated }) {
    await proxy.addThreeNodes();
    await pauseAll();
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await settle();
    await proxy.remove();
    await untilUpdated();
    await settle();
  },
});
