import { proxyUrl, scenario } from '../../authoring.js';
import { reconfigures } from '../requirements/reconfigures.js';

export const proxyReplacedWhilePaused = scenario('proxy 2 replaces proxy 1 on paused pools', {
  judges: [reconfigures],
  async run({ proxy, pauseAll, settle }) {
    await proxy.addThreeNodes();
    await pauseAll();
    // The two differ in their passwords alone.
    await proxy.set({ httpsProxy: proxyUrl('proxy', { password: true }) });
    await proxy.untilDaemonsHaveIt();
    await proxy.untilPoolsFollow();
    await settle();
    await proxy.set({ httpsProxy: proxyUrl('proxy', { password: true }) });
    if ((await proxy.untilDaemonsHaveIt()) && (await proxy.untilControllerConfigHasIt()))
      await proxy.untilPoolsFollow();
  },
});
