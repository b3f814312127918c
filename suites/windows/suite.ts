import type { Suite } from '../../helpers/world/scenario.js';
import { keyRotated } from './live.js';
import { deletesOnlyForCause } from './requirements/deletes-only-for-cause.js';
import { handsOver } from './requirements/hands-over.js';
import { keepsAReadyNode } from './requirements/keeps-a-ready-node.js';
import { keepsPrivateKey } from './requirements/keeps-private-key.js';
import { leavesRemovalAlone } from './requirements/leaves-removal-alone.js';
import { logsInWithNewKey } from './requirements/logs-in-with-new-key.js';
import { oneAtATime } from './requirements/one-at-a-time.js';
import { rotationCompletes } from './requirements/rotation-completes.js';
import { survivesRestart } from './requirements/survives-restart.js';
import { toleratesStrayMachine } from './requirements/tolerates-stray-machine.js';
import { userDataFirst } from './requirements/user-data-first.js';
import { userDataFollowsKey } from './requirements/user-data-follows-key.js';
import { waitsForBoot } from './requirements/waits-for-boot.js';
import { waitsForReplacement } from './requirements/waits-for-replacement.js';
import { deleteReplyLost } from './scenarios/delete-reply-lost.js';
import { deleteTimesOut } from './scenarios/delete-times-out.js';
import { eachKeyType } from './scenarios/each-key-type.js';
import { keyReplacedOnStaleWatch } from './scenarios/key-replaced-on-stale-watch.js';
import { keySecretRecreated } from './scenarios/key-secret-recreated.js';
import { killedMidRotation } from './scenarios/killed-mid-rotation.js';
import { leaderDies } from './scenarios/leader-dies.js';
import { oneOfTwoNotReady } from './scenarios/one-of-two-not-ready.js';
import { replacementBootsSlowly } from './scenarios/replacement-boots-slowly.js';
import { replacementConfiguredOverSsh } from './scenarios/replacement-configured-over-ssh.js';
import { replacementHeld } from './scenarios/replacement-held.js';
import { savesWithoutANewKey } from './scenarios/saves-without-a-new-key.js';
import { strayMachine } from './scenarios/stray-machine.js';
import { userDataWriteHeld } from './scenarios/user-data-write-held.js';
import { rotation } from './workload.js';

export const windows: Suite = {
  name: 'windows',
  requirements: [
    oneAtATime,
    waitsForReplacement,
    rotationCompletes,
    userDataFollowsKey,
    logsInWithNewKey,
    survivesRestart,
    deletesOnlyForCause,
    keepsPrivateKey,
    leavesRemovalAlone,
    userDataFirst,
    keepsAReadyNode,
    toleratesStrayMachine,
    waitsForBoot,
    handsOver,
  ],
  scenarios: [
    keyReplacedOnStaleWatch,
    keySecretRecreated,
    replacementHeld,
    deleteReplyLost,
    deleteTimesOut,
    eachKeyType,
    replacementConfiguredOverSsh,
    killedMidRotation,
    savesWithoutANewKey,
    userDataWriteHeld,
    oneOfTwoNotReady,
    strayMachine,
    replacementBootsSlowly,
    leaderDies,
  ],
  liveScenarios: [keyRotated],
  workload: rotation,
};
