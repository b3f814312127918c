import { proxyUrl, scenario } from '../../authoring.js';
import { removalLeavesNothing } from '../requirements/removal-leaves-nothing.js';

export const proxyRemoved = scenario('a proxy is set and removed', {
  judges: [removalLeavesNothing],
  async run({ proxy, masters, workers, settle }) {
    await proxy.addThreeNodes();
    // The masters roll, so that an operator which waits for them is free to see the removal.
    await workers.pause();
    await proxy.set({ httpProxy: proxyUrl('http'), httpsProxy: proxyUrl('https') });
    await proxy.untilDaemonsHaveIt();
    await proxy.untilPoolsFollow();
    await masters.untilUpdated();
    await settle();
    await proxy.remove();
    if (await proxy.untilDaemonsLoseIt()) await proxy.untilControllerConfigHasIt();
  },
});
