import { chooseTarget } from '../../cli/choose-target.js';
import { type Assets, ensureAssets } from '../../clusters/local/assets.js';
import { type ControlPlane, startControlPlane } from '../../clusters/local/control-plane.js';
import { localClusters } from '../../clusters/local/provider.js';
import type { Role } from '../../helpers/history/events.js';
import { connect } from '../../helpers/kube/kubeconfig.js';
import { Rig } from '../../helpers/scenario/rig.js';
import { headerFor } from '../../helpers/scenario/run-scenario.js';
import { type Certificate, loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { castFor } from '../../targets/launcher.js';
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

  /** A started rig with the reference as its cast, on a cluster of its own. */
  async startRig(role: Role): Promise<{ rig: Rig; stop(): Promise<void> }> {
    const { assets, scratch, certificate } = this;
    const cluster = await localClusters(assets, scratch, certificate, { extraKinds: [], real: [] }).start();
    const reference = chooseTarget({ target: 'reference' });
    const cast = castFor(role, reference, reference);
    const folder = scratch.folder('rig');
    const stage = { cluster: cluster.access, cast, scratch, certificate, folder, seed: 0, nodes: 1 };
    const header = headerFor({ id: 'bench/rig', title: 'bench', level: 'core', judges: [] }, role, stage);
    const rig = new Rig(stage, await connect(cluster.access.kubeconfig), header, () => undefined);
    await rig.start();
    return { rig, stop: () => rig.close().then(() => cluster.stop()) };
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
