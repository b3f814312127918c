import { proxyUrl, scenario } from '../../authoring.js';
import { reachesDaemons } from '../requirements/reaches-daemons.js';

export const eachProxyField = scenario('each field of the proxy is set in turn', {
  judges: [reachesDaemons],
  async run({ proxy, pauseAll }) {
    await proxy.addThreeNodes();
    await pauseAll();
    for (const settings of [
      { httpProxy: proxyUrl('http-only') },
      { httpsProxy: proxyUrl('https-only') },
      { httpProxy: proxyUrl('http'), httpsProxy: proxyUrl('https'), noProxy: 'example.invalid,.internal.invalid' },
      { httpsProxy: proxyUrl('guarded', { password: true }) },
    ]) {
      await proxy.set(settings);
      await proxy.untilDaemonsHaveIt();
    }
  },
});
