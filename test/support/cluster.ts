import { ensureAssets } from '../../clusters/local/assets.js';
import { localClusters } from '../../clusters/local/provider.js';
import { Harness } from '../../helpers/harness/harness.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { Story } from './story.js';

export async function bootEnv() {
  const [scratch, certificate] = [Scratch.create(), await loopbackCertificate()];
  const assets = await ensureAssets(undefined, console.error);
  const cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
  const env = { cluster: cluster.access, roles: {}, scratch, certificate, seed: 1, nodes: 1 };
  return { cluster, env };
}

/** One real control plane for the tests of a `describe`. Each test gets a started harness, and hands the cluster on clean. */
export function withHarness(use: (harness: Harness) => unknown) {
  let cluster, env, harness;

  before(async function () {
    // The first run on a machine installs etcd and kube-apiserver.
    this.timeout(600_000);
    ({ cluster, env } = await bootEnv());
  });

  beforeEach(async () => {
    const folder = env.scratch.folder('history');
    harness = new Harness(
      { ...env, folder },
      await connect(cluster.access.kubeconfig),
      new Story().header,
      () => undefined,
    );
    await harness.start();
    await use(harness);
  });

  afterEach(async () => {
    harness.history.record({ type: 'end' });
    if (!(await harness.close()))
      throw new Error(`the cluster is not clean: ${JSON.stringify(harness.history.events.at(-1))}`);
  });

  after(() => cluster?.stop());
}
