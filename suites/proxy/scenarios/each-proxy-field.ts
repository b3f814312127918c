import { proxyUrl, scenario } from '../../authoring.js';
import { reachesDaemons } from '../requirements/reaches-daemons.js';
import { reconfigures } from '../requirements/reconfigures.js';
import { removalLeavesNothing } from '../requirements/removal-leaves-nothing.js';

export const eachProxyField = scenario('each field of the proxy is set in turn', {
  judges: [reachesDaemons, reconfigures, removalLeavesNothing],
  async run({ proxy, pauseAll }) {
    await proxy.addThreeNodes();
    await pauseAll();
    await proxy.set({ httpProxy: proxyUrl('http-only') });
    if (!(await proxy.untilDaemonsHaveIt())) return;
    let follows = true;
    for (const settings of [
      { httpsProxy: proxyUrl('https-only') },
      { httpProxy: proxyUrl('http'), httpsProxy: proxyUrl('https'), noProxy: 'example.invalid,.internal.invalid' },
      { httpsProxy: proxyUrl('guarded', { password: true }) },
    ]) {
      await proxy.set(settings);
      if (!(await proxy.untilDaemonsHaveIt())) return;
      // One miss proves enough, and a second would end the scenario.
      follows &&= (await proxy.untilControllerConfigHasIt()) && (await proxy.untilDaemonsLoseIt());
    }
  },
});
