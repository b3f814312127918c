import { proxyUrl, scenario } from '../../authoring.js';
import { degradedForCause } from '../requirements/degraded-for-cause.js';
import { degradedTracksPause } from '../requirements/degraded-tracks-pause.js';

export const pausedMasterFallsBehind = scenario('the paused master pool falls behind and catches up', {
  judges: [degradedTracksPause, degradedForCause],
  async run({ proxy, pauseAll, settle }) {
    await proxy.addThreeNodes();
    await pauseAll();
    await proxy.set({ httpsProxy: proxyUrl('proxy-1') });
    await proxy.untilPoolsFollow();
    await proxy.untilHealthIsReported();
    await settle();
    await proxy.remove();
    await proxy.untilPoolsFollow();
    await proxy.untilHealthIsReported();
  },
});
