import { proxyUrl, scenario } from '../../authoring.js';
import { degradedForCause } from '../requirements/degraded-for-cause.js';

export const daemonSetWriteTimesOut = scenario('a write of the DaemonSet times out while only the workers are paused', {
  judges: [degradedForCause],
  needs: ['api-faults'],
  async run({ proxy, workers, faults, settle }) {
    await proxy.addThreeNodes();
    await workers.pause();
    faults.timeOut(
      { role: 'operator', verbs: ['create', 'update', 'patch'], resource: 'daemonsets' },
      { when: 'before-commit' },
    );
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    if (await proxy.untilDaemonsHaveIt()) await proxy.untilPoolsFollow();
    await settle();
  },
});
