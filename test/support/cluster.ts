import { ensureAssets } from '../../clusters/local/assets.js';
import { localClusters } from '../../clusters/local/provider.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { Rig } from '../../helpers/scenario/rig.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { Story } from './story.js';

export async function bootStage() {
  const [scratch, certificate] = [Scratch.create(), await loopbackCertificate()];
  const assets = await ensureAssets(undefined, console.error);
  const cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
  const stage = { cluster: cluster.access, cast: {}, scratch, certificate, seed: 1, nodes: 1 };
  return { cluster, stage };
}

/** One real control plane for the tests of a `describe`. Each test gets a started rig, and hands the cluster on clean. */
export function withRig(use: (rig: Rig) => unknown) {
  let cluster, stage, rig;

  before(async function () {
    // The first run on a machine installs etcd and kube-apiserver.
    this.timeout(600_000);
    ({ cluster, stage } = await bootStage());
  });

  beforeEach(async () => {
    const folder = stage.scratch.folder('history');
    rig = new Rig({ ...stage, folder }, await connect(cluster.access.kubeconfig), new Story().header, () => undefined);
    await rig.start();
    await use(rig);
  });

  afterEach(async () => {
    rig.history.record({ type: 'end' });
    if (!(await rig.close())) throw new Error(`the cluster is not clean: ${JSON.stringify(rig.history.events.at(-1))}`);
  });

  after(() => cluster?.stop());
}
