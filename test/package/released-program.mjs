// Written against release d2c9637, by the paths and names that it had. It must keep working unchanged.
import { ensureAssets } from 'node-lifecycle-conformance/dist/clusters/local/assets.js';
import { localClusters } from 'node-lifecycle-conformance/dist/clusters/local/provider.js';
import { pools } from 'node-lifecycle-conformance/dist/helpers/kube/kinds.js';
import { Parties } from 'node-lifecycle-conformance/dist/helpers/scenario/parties.js';
import { headerFor, runScenario, runStory } from 'node-lifecycle-conformance/dist/helpers/scenario/run-scenario.js';
import { buildWorld } from 'node-lifecycle-conformance/dist/helpers/scenario/world.js';
import { loopbackCertificate } from 'node-lifecycle-conformance/dist/helpers/system/certificate.js';
import { mapConcurrently } from 'node-lifecycle-conformance/dist/helpers/system/concurrency.js';
import { Scratch } from 'node-lifecycle-conformance/dist/helpers/system/scratch.js';
import { unfiredFaults } from 'node-lifecycle-conformance/dist/helpers/verdicts/finding.js';
import { scenarios } from 'node-lifecycle-conformance/dist/suites/catalogue.js';
import { castFor } from 'node-lifecycle-conformance/dist/targets/launcher.js';
import { loadTarget } from 'node-lifecycle-conformance/dist/targets/target.js';

const [scratch, certificate] = [Scratch.create(), await loopbackCertificate()];
const assets = await ensureAssets(undefined, console.error);
const cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
const target = loadTarget({ name: 'reference', known: new Map() });
const cast = castFor('controller', target, target);
const stage = { cluster: cluster.access, cast, scratch, certificate, folder: scratch.folder('run'), seed: 1, nodes: 1 };

const scenario = scenarios.find(({ id }) => id === 'drain/uncordon-times-out-before-it-commits');
const { findings, history } = await runScenario(scenario, stage);
console.log(findings[0].verdict, unfiredFaults(history, false).length);

async function story(rig) {
  const parties = new Parties(rig);
  const world = await buildWorld(rig, 'controller', parties);
  await world.proxy.prepareCluster();
  world.kubelets.silence();
  await Promise.all([world.silence(), parties.rig.waits.silence()]);
  const found = await mapConcurrently(['master', 'worker'], (name) => rig.client.get(pools, name), 1);
  console.log(Object.keys(rig.stage.cast).join(), [...rig.proxy.heardFrom].join(), found[1].status.machineCount);
}
const header = headerFor({ id: 'own/story', title: 'story', level: 'core', judges: [] }, 'controller', stage);
console.log((await runStory(header, story, stage, [], {})).clean);
await cluster.stop();
process.exit();
