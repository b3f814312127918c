import type { Suite } from '../authoring.js';
import { proxyChangedAndReverted } from './live.js';
import { appliesOnce } from './requirements/applies-once.js';
import { degradedForCause } from './requirements/degraded-for-cause.js';
import { degradedTracksPause } from './requirements/degraded-tracks-pause.js';
import { handsOver } from './requirements/hands-over.js';
import { instantUnpause } from './requirements/instant-unpause.js';
import { leavesNoTaints } from './requirements/leaves-no-taints.js';
import { pausedHolds } from './requirements/paused-holds.js';
import { reachesController } from './requirements/reaches-controller.js';
import { reachesDaemons } from './requirements/reaches-daemons.js';
import { reconfigures } from './requirements/reconfigures.js';
import { removalLeavesNothing } from './requirements/removal-leaves-nothing.js';
import { revertNoMaintenance } from './requirements/revert-no-maintenance.js';
import { revertRestores } from './requirements/revert-restores.js';
import { daemonSetWriteTimesOut } from './scenarios/daemon-set-write-times-out.js';
import { eachProxyField } from './scenarios/each-proxy-field.js';
import { failedNodePaused } from './scenarios/failed-node-paused.js';
import { leaderDies } from './scenarios/leader-dies.js';
import { pauseSetRevertUnpause } from './scenarios/pause-set-revert-unpause.js';
import { pausedMasterFallsBehind } from './scenarios/paused-master-falls-behind.js';
import { pausedMidRollout } from './scenarios/paused-mid-rollout.js';
import { proxyReachesController } from './scenarios/proxy-reaches-controller.js';
import { proxyRemoved } from './scenarios/proxy-removed.js';
import { proxyReplacedWhilePaused } from './scenarios/proxy-replaced-while-paused.js';
import { revertMidRollout } from './scenarios/revert-mid-rollout.js';
import { setAndRevert } from './scenarios/set-and-revert.js';
import { twoChangesWhilePaused } from './scenarios/two-changes-while-paused.js';
import { unpauseRightAfterRevert } from './scenarios/unpause-right-after-revert.js';
import { revertAndReplace } from './workload.js';

export const proxy: Suite = {
  name: 'proxy',
  requirements: [
    pausedHolds,
    revertRestores,
    appliesOnce,
    revertNoMaintenance,
    reachesDaemons,
    reconfigures,
    removalLeavesNothing,
    degradedTracksPause,
    degradedForCause,
    reachesController,
    leavesNoTaints,
    instantUnpause,
    handsOver,
  ],
  scenarios: [
    pausedMidRollout,
    failedNodePaused,
    twoChangesWhilePaused,
    setAndRevert,
    pauseSetRevertUnpause,
    eachProxyField,
    proxyReplacedWhilePaused,
    proxyRemoved,
    daemonSetWriteTimesOut,
    pausedMasterFallsBehind,
    proxyReachesController,
    revertMidRollout,
    unpauseRightAfterRevert,
    leaderDies,
  ],
  liveScenarios: [proxyChangedAndReverted],
  workload: revertAndReplace,
};
