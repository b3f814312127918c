import { proxyUrl, scenario } from '../../authoring.js';
import { reachesController } from '../requirements/reaches-controller.js';

export const proxyReachesController = scenario('a proxy is set, narrowed and removed under the controller', {
  judges: [reachesController],
  async run({ proxy, pauseAll }) {
    await proxy.addThreeNodes();
    await pauseAll();
    for (const settings of [
      { httpProxy: proxyUrl('http'), httpsProxy: proxyUrl('https'), noProxy: 'example.invalid' },
      { httpsProxy: proxyUrl('guarded', { password: true }) },
      {},
    ]) {
      await proxy.set(settings);
      if (!(await proxy.untilDeploymentHasIt())) return;
    }
  },
});
