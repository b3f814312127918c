import { proxyShortfall } from '../../../helpers/openshift/config-model.js';
import { proxyUrl } from '../../../helpers/world/egress-proxy.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { carriesProxy } from '../requirements/carries-proxy.js';

export const proxyChanges = scenario('a proxy is set, replaced and removed', {
  judges: [carriesProxy],
  async run({ workers, proxy, cluster, until }) {
    await workers.untilRendered();
    for (const settings of [
      { httpProxy: proxyUrl('plain'), httpsProxy: proxyUrl('secure', { password: true }), noProxy: 'inside.invalid' },
      { httpsProxy: proxyUrl('other') },
      {},
    ]) {
      await proxy.set(settings);
      if (!(await until('rendered configs with that proxy', () => proxyShortfall(cluster)?.reason ?? true))) return;
    }
  },
});
