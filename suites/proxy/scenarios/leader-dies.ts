import { proxyUrl, scenario } from '../../authoring.js';
import { handsOver } from '../requirements/hands-over.js';

export const leaderDies = scenario('the leader of two replicas dies before a proxy is set', {
  judges: [handsOver],
  async run({ proxy, pauseAll, target }) {
    await target.addReplica();
    await proxy.addThreeNodes();
    await pauseAll();
    await target.killLeader();
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    if (await proxy.untilDaemonsHaveIt()) await proxy.untilControllerConfigHasIt();
  },
});
