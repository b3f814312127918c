import type { LiveScenario } from '../../helpers/live/live-scenario.js';
import { degradedTracksPause } from '../proxy/requirements/degraded-tracks-pause.js';
import { pausedHolds } from '../proxy/requirements/paused-holds.js';
import { reachesDaemons } from '../proxy/requirements/reaches-daemons.js';
import { reconfigures } from '../proxy/requirements/reconfigures.js';
import { removalLeavesNothing } from '../proxy/requirements/removal-leaves-nothing.js';
import { revertNoMaintenance } from '../proxy/requirements/revert-no-maintenance.js';
import { revertRestores } from '../proxy/requirements/revert-restores.js';

// One scenario for all of them, since each change of the proxy rolls the cluster's API servers.
export const proxyChangedAndReverted: LiveScenario = {
  id: 'proxy/live-the-proxy-is-changed-and-reverted',
  title: 'the proxy is changed twice and reverted on paused pools',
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
};
