import { once } from 'node:events';
import { expect } from 'chai';
import { ensureAssets } from '../../clusters/local/assets.js';
import { localClusters } from '../../clusters/local/provider.js';
import { ignoreNotFound, KubeClient } from '../../helpers/kube/client.js';
import { connect, kubeconfigFor } from '../../helpers/kube/kubeconfig.js';
import { Rig } from '../../helpers/scenario/rig.js';
import { startWatchdog } from '../../helpers/scenario/watchdog.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { Story } from '../support/story.js';

// Not `withRig`, which wants each history to end well.
describe('a flood voids the scenario', () => {
  let cluster, stage, rig, target;
  const trouble = () => rig.history.events.find(({ type }) => type === 'trouble')?.message;
  const remedy = 'Look for a loop in the target that floods the API';

  before(async function () {
    this.timeout(600_000);
    const [scratch, certificate] = [Scratch.create(), await loopbackCertificate()];
    const assets = await ensureAssets(undefined, console.error);
    cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
    stage = { cluster: cluster.access, cast: {}, scratch, certificate, seed: 1, nodes: 1 };
  });

  beforeEach(async () => {
    const { header } = new Story();
    header.scenario.judges = ['drain/recordons'];
    header.limits.nodes = stage.nodes;
    const folder = stage.scratch.folder('history');
    rig = new Rig({ ...stage, folder }, await connect(cluster.access.kubeconfig), header, () => undefined);
    startWatchdog(rig);
    await rig.start();
    target = new KubeClient(await connect(kubeconfigFor(rig.proxy.admit({ role: 'controller' }))));
  });

  afterEach(() => rig.close());
  after(() => cluster?.stop());

  it('of reads, by the size of the history', async () => {
    const path = `/api/v1/nodes/absent?fieldSelector=metadata.name=${'a'.repeat(15_000)}`;
    while (!trouble()) await target.send('GET', path).catch((error) => trouble() ?? ignoreNotFound(error));
    expect(trouble()).to.equal(`the history passed its limit of 8 MiB. ${remedy}`);
  });

  it('of anything that the harness must hold, by its memory', async () => {
    const held = Buffer.alloc(513 * 1024 * 1024);
    await once(rig.stopped, 'abort');
    expect(trouble(), `with ${held.length} bytes`).to.equal(
      `the harness's memory passed its limit of 512 MiB. ${remedy}`,
    );
  });
});
