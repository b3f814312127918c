import type { Suite } from '../../helpers/world/scenario.js';
import { sourcesChangeWhilePaused } from './live.js';
import { carriesProxy } from './requirements/carries-proxy.js';
import { driftShows } from './requirements/drift-shows.js';
import { failureRollsBack } from './requirements/failure-rolls-back.js';
import { failureShows } from './requirements/failure-shows.js';
import { followsSources } from './requirements/follows-sources.js';
import { hostMatches } from './requirements/host-matches.js';
import { noNeedlessReboot } from './requirements/no-needless-reboot.js';
import { rendersSources } from './requirements/renders-sources.js';
import { resumes } from './requirements/resumes.js';
import { retargetsDegraded } from './requirements/retargets-degraded.js';
import { revertRecovers } from './requirements/revert-recovers.js';
import { targetExists } from './requirements/target-exists.js';
import { updatesAnyHost } from './requirements/updates-any-host.js';
import { imageFails, kernelArgumentFails } from './scenarios/command-keeps-failing.js';
import { degradedNodeReverted } from './scenarios/degraded-node-reverted.js';
import { fileDrifts } from './scenarios/file-drifts.js';
import { generatedSources, generatedUpdates } from './scenarios/generated.js';
import { keysChange } from './scenarios/keys-change.js';
import { killedAtEachCommand } from './scenarios/killed-at-each-command.js';
import { partsComeAndGo, unitsChange } from './scenarios/parts-come-and-go.js';
import { proxyChanges } from './scenarios/proxy-changes.js';
import { sourceMoves, sourcesChange } from './scenarios/sources-change.js';
import { targetDeleted } from './scenarios/target-deleted.js';
import { changeHalfMade, imageAlreadyBooted, rhelHostUpdated } from './scenarios/unusual-hosts.js';
import { addAndRemove } from './workload.js';

export const config: Suite = {
  name: 'config',
  requirements: [
    rendersSources,
    followsSources,
    hostMatches,
    targetExists,
    carriesProxy,
    retargetsDegraded,
    updatesAnyHost,
    failureShows,
    failureRollsBack,
    revertRecovers,
    resumes,
    driftShows,
    noNeedlessReboot,
  ],
  scenarios: [
    sourcesChange,
    sourceMoves,
    partsComeAndGo,
    unitsChange,
    kernelArgumentFails,
    imageFails,
    generatedSources,
    generatedUpdates,
    targetDeleted,
    proxyChanges,
    degradedNodeReverted,
    rhelHostUpdated,
    changeHalfMade,
    imageAlreadyBooted,
    killedAtEachCommand,
    fileDrifts,
    keysChange,
  ],
  liveScenarios: [sourcesChangeWhilePaused],
  workload: addAndRemove,
};
