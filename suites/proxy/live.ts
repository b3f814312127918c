import { type LiveWorld, scenario } from '../authoring.js';
import { degradedTracksPause } from './requirements/degraded-tracks-pause.js';
import { pausedHolds } from './requirements/paused-holds.js';
import { reachesDaemons } from './requirements/reaches-daemons.js';
import { reconfigures } from './requirements/reconfigures.js';
import { removalLeavesNothing } from './requirements/removal-leaves-nothing.js';
import { revertNoMaintenance } from './requirements/revert-no-maintenance.js';
import { revertRestores } from './requirements/revert-restores.js';

// One scenario for all of them, since each change of the proxy rolls the cluster's API servers.
export const proxyChangedAndReverted = scenario<LiveWorld>('the proxy is changed twice and reverted on paused pools', {
  id: 'proxy/live-the-proxy-is-changed-and-reverted',
  judges: [
    pausedHolds,
    revertRestores,
    revertNoMaintenance,
    reachesDaemons,
    reconfigures,
    removalLeavesNothing,
    degradedTracksPause,
  ],
  consent: 'proxy',
  async run({ pool, proxy, proxyUrls, settle }) {
    await pool.prepare();
    await proxy.pauseOtherPools();
    await pool.configure({ paused: true });
    for (const url of proxyUrls) {
      await proxy.set(url);
      await proxy.untilDaemonsHaveIt();
      await proxy.untilPoolsFollow();
      await proxy.untilHealthIsReported();
      await settle();
    }
    await proxy.revert();
    await proxy.untilPoolsFollow();
    await proxy.untilDaemonsLoseIt();
    await proxy.untilHealthIsReported();
    await settle();
    await pool.configure({ paused: false });
    await settle();

    // The witness: the same pool does roll for a change that stays.
    await pool.changeConfig();
    await pool.untilUpdated();
  },
});
