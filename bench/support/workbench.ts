import { type Assets, ensureAssets } from '../../clusters/local/assets.js';
import { type ControlPlane, startControlPlane } from '../../clusters/local/control-plane.js';
import { localClusters } from '../../clusters/local/provider.js';
import { Harness } from '../../helpers/harness/harness.js';
import type { Role } from '../../helpers/history/events.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { type Certificate, loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { headerFor } from '../../runner/jobs/scenario.js';
import { rolesFor } from '../../targets/launcher.js';
import { median } from './timing.js';

const boots = 5;

/** What the benchmarks share. */
export class Workbench {
  readonly scratch = Scratch.create();
  private boot: Promise<number> | undefined;

  private constructor(
    private readonly assets: Assets,
    private readonly certificate: Certificate,
  ) {}

  static async open(): Promise<Workbench> {
    return new Workbench(await ensureAssets(undefined, console.error), await loopbackCertificate());
  }

  bareControlPlane(): Promise<ControlPlane> {
    return startControlPlane(this.assets, this.scratch, this.certificate);
  }

  /** The yardstick for whole runs, measured once. */
  bootSeconds(): Promise<number> {
    return (this.boot ??= this.timeBoots());
  }

  /** A started harness with the reference in its roles, on a cluster of its own. */
  async startHarness(role: Role): Promise<{ harness: Harness; stop(): Promise<void> }> {
    const { assets, scratch, certificate } = this;
    const cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
    const reference = chooseTarget({ target: 'reference' }, builtInCatalogue);
    const roles = rolesFor(role, reference, reference);
    const folder = scratch.folder('harness');
    const env = { cluster: cluster.access, roles, scratch, certificate, folder, seed: 0, nodes: 1 };
    const header = headerFor({ id: 'bench/harness', title: 'bench', level: 'core', judges: [] }, role, env);
    const harness = new Harness(env, await connect(cluster.access.kubeconfig), header, () => undefined);
    await harness.start();
    return { harness, stop: () => harness.close().then(() => cluster.stop()) };
  }

  private async timeBoots(): Promise<number> {
    const seconds: number[] = [];
    while (seconds.length < boots) {
      const startedAt = performance.now();
      const plane = await this.bareControlPlane();
      seconds.push((performance.now() - startedAt) / 1000);
      await plane.stop();
    }
    return median(seconds);
  }
}
