import type { Suite } from '../../helpers/world/scenario.js';
import { machinesComeAndGo, machinesJoin, machinesLeave } from './live.js';
import { comesToRest } from './requirements/comes-to-rest.js';
import { controllerStaysUp } from './requirements/controller-stays-up.js';
import { countsFollowNodes } from './requirements/counts-follow-nodes.js';
import { daemonStaysUp } from './requirements/daemon-stays-up.js';
import { degradedSaysWhy } from './requirements/degraded-says-why.js';
import { degradedShows } from './requirements/degraded-shows.js';
import { doneMeansIdle } from './requirements/done-means-idle.js';
import { joinsMidRollout } from './requirements/joins-mid-rollout.js';
import { mixedOsConverges } from './requirements/mixed-os-converges.js';
import { nodeJoins } from './requirements/node-joins.js';
import { removalFreesSlot } from './requirements/removal-frees-slot.js';
import { removalNeverDegrades } from './requirements/removal-never-degrades.js';
import { statusIsTrue } from './requirements/status-is-true.js';
import { earlyLogin } from './scenarios/early-login.js';
import { heldAtEachStep } from './scenarios/held-at-each-step.js';
import { kubeletHealthResets } from './scenarios/kubelet-health-resets.js';
import { leftAlone } from './scenarios/left-alone.js';
import { nodeLeavesCustomPool } from './scenarios/node-leaves-custom-pool.js';
import { nodesDegrade } from './scenarios/nodes-degrade.js';
import { removedDuringDrain } from './scenarios/removed-during-drain.js';
import { removedDuringReboot } from './scenarios/removed-during-reboot.js';
import { rhelReplacesRhcos } from './scenarios/rhel-replaces-rhcos.js';
import { scaleDownAtFirstDone } from './scenarios/scale-down-at-first-done.js';
import { scaleUpMidRollout } from './scenarios/scale-up-mid-rollout.js';
import { scaleUp } from './scenarios/scale-up.js';
import { upDownAndToZero } from './scenarios/up-down-and-to-zero.js';
import { upAndDown } from './workload.js';

export const scale: Suite = {
  name: 'scale',
  requirements: [
    nodeJoins,
    doneMeansIdle,
    removalNeverDegrades,
    daemonStaysUp,
    mixedOsConverges,
    countsFollowNodes,
    removalFreesSlot,
    joinsMidRollout,
    controllerStaysUp,
    statusIsTrue,
    degradedShows,
    degradedSaysWhy,
    comesToRest,
  ],
  scenarios: [
    scaleUp,
    scaleDownAtFirstDone,
    earlyLogin,
    kubeletHealthResets,
    rhelReplacesRhcos,
    heldAtEachStep,
    upDownAndToZero,
    nodeLeavesCustomPool,
    removedDuringDrain,
    removedDuringReboot,
    scaleUpMidRollout,
    nodesDegrade,
    leftAlone,
  ],
  liveScenarios: [machinesJoin, machinesComeAndGo, machinesLeave],
  workload: upAndDown,
};
