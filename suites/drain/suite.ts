import type { Suite } from '../../helpers/world/scenario.js';
import { adminCordon as liveAdminCordon, budgetBlocks, writesRefused } from './live.js';
import { drainAckTrue } from './requirements/drain-ack-true.js';
import { evictsOnlyItsNode } from './requirements/evicts-only-its-node.js';
import { handsOver } from './requirements/hands-over.js';
import { honoursGrace } from './requirements/honours-grace.js';
import { hostWaits } from './requirements/host-waits.js';
import { keepsAdminCordon } from './requirements/keeps-admin-cordon.js';
import { keepsForeignTaints } from './requirements/keeps-foreign-taints.js';
import { keepsSettings } from './requirements/keeps-settings.js';
import { maxUnavailable } from './requirements/max-unavailable.js';
import { oneReboot } from './requirements/one-reboot.js';
import { pacedWhenStale } from './requirements/paced-when-stale.js';
import { recordons } from './requirements/recordons.js';
import { recovers } from './requirements/recovers.js';
import { respectsBudgets } from './requirements/respects-budgets.js';
import { staysReleased } from './requirements/stays-released.js';
import { survivesRestart } from './requirements/survives-restart.js';
import { uncordonAckTrue } from './requirements/uncordon-ack-true.js';
import { acknowledgementsWithheld } from './scenarios/acknowledgements-withheld.js';
import { adminCordon } from './scenarios/admin-cordon.js';
import { budgetBlocksDrain } from './scenarios/budget-blocks-drain.js';
import { cordonTimesOut } from './scenarios/cordon-times-out.js';
import { countsAndPercentages } from './scenarios/counts-and-percentages.js';
import { daemonWritesTimeOut } from './scenarios/daemon-writes-time-out.js';
import { drainAfterAbandonedDrain } from './scenarios/drain-after-abandoned-drain.js';
import { drainOnStaleWatch } from './scenarios/drain-on-stale-watch.js';
import { everyKindOfPod } from './scenarios/every-kind-of-pod.js';
import { evictionsTimeOut } from './scenarios/evictions-time-out.js';
import { killedMidDrain } from './scenarios/killed-mid-drain.js';
import { leaderDies } from './scenarios/leader-dies.js';
import { nodesAlreadyOut } from './scenarios/nodes-already-out.js';
import { nodesFailMidRollout } from './scenarios/nodes-fail-mid-rollout.js';
import { podLingers } from './scenarios/pod-lingers.js';
import { settingChangedMidWrite } from './scenarios/setting-changed-mid-write.js';
import { storm } from './scenarios/storm.js';
import { taintAddedMidWrite } from './scenarios/taint-added-mid-write.js';
import { targetingReplyLost } from './scenarios/targeting-reply-lost.js';
import { threeHostsRoll } from './scenarios/three-hosts-roll.js';
import { threeKindsOfChange } from './scenarios/three-kinds-of-change.js';
import { uncordonOnStaleWatch } from './scenarios/uncordon-on-stale-watch.js';
import { uncordonReplyLost } from './scenarios/uncordon-reply-lost.js';
import { uncordonTimesOut } from './scenarios/uncordon-times-out.js';
import { uncordonedMidDrain } from './scenarios/uncordoned-mid-drain.js';
import { rollout } from './workload.js';
import { sameFaultTwice } from './scenarios/same-fault-twice.js';
import { targetingTimesOutTwice } from './scenarios/targeting-times-out-twice.js';
import { secondCordonTimesOut } from './scenarios/second-cordon-times-out.js';
import { releasedEarly } from './scenarios/released-early.js';
import { foreignFinalizer } from './scenarios/foreign-finalizer.js';

export const drain: Suite = {
  name: 'drain',
  requirements: [
    uncordonAckTrue,
    drainAckTrue,
    recovers,
    maxUnavailable,
    respectsBudgets,
    survivesRestart,
    evictsOnlyItsNode,
    honoursGrace,
    keepsSettings,
    staysReleased,
    hostWaits,
    oneReboot,
    keepsAdminCordon,
    recordons,
    pacedWhenStale,
    keepsForeignTaints,
    handsOver,
  ],
  scenarios: [
    uncordonTimesOut,
    uncordonReplyLost,
    uncordonOnStaleWatch,
    cordonTimesOut,
    evictionsTimeOut,
    podLingers,
    drainOnStaleWatch,
    drainAfterAbandonedDrain,
    everyKindOfPod,
    sameFaultTwice,
    targetingTimesOutTwice,
    secondCordonTimesOut,
    releasedEarly,
    foreignFinalizer,
    nodesFailMidRollout,
    settingChangedMidWrite,
    storm,
    countsAndPercentages,
    nodesAlreadyOut,
    budgetBlocksDrain,
    killedMidDrain,
    acknowledgementsWithheld,
    daemonWritesTimeOut,
    threeKindsOfChange,
    threeHostsRoll,
    adminCordon,
    uncordonedMidDrain,
    targetingReplyLost,
    taintAddedMidWrite,
    leaderDies,
  ],
  liveScenarios: [writesRefused, budgetBlocks, liveAdminCordon],
  workload: rollout,
};
