import { randomBytes } from 'node:crypto';
import { proxyStatus } from '../actors/network-operator.js';
import { controllerConfigs, proxies } from '../kube/kinds.js';
import { controllerConfigName, daemonSetKey, proxyName } from '../kube/names.js';
import type { ProxySettings } from '../kube/objects.js';
import type { Parties } from './parties.js';
import { ProxyView } from './proxy-view.js';
import { TestPool } from './test-pool.js';

/** Proxy URLs are data: nothing dials them. */
export function proxyUrl(name: string, { password = false } = {}): string {
  return `http://${password ? `user:${randomBytes(9).toString('hex')}%40x@` : ''}${name}.invalid:3128`;
}

/** The cluster-wide proxy. With no operator running, the scenario writes what an operator would. */
export class ClusterProxy extends ProxyView {
  constructor(
    private readonly parties: Parties,
    private readonly pools: [TestPool, ...TestPool[]],
  ) {
    super(parties.rig, pools);
  }

  async untilOperatorHasStarted(): Promise<void> {
    const { waits, recorder, stage } = this.parties.rig;
    if (!stage.cast.operator) return;
    await waits.until("the daemon's DaemonSet", () => recorder.get('DaemonSet', daemonSetKey) !== undefined || 'none');
    // A starting operator rewrites the ControllerConfig, and with it every pool's config.
    await Promise.all(this.pools.map((pool) => pool.untilRendered()));
    await waits.silence();
  }

  /** A master and two workers, Updated, under an operator that has finished starting if there is one. */
  async prepareCluster(): Promise<void> {
    await this.untilOperatorHasStarted();
    await Promise.all(this.pools.map((pool) => pool.addNodes(pool.name === 'master' ? 1 : 2)));
    await TestPool.untilAllUpdated(...this.pools);
    if (this.parties.rig.stage.cast.operator) await this.untilHealthIsReported();
  }

  async set(settings: ProxySettings): Promise<void> {
    const { admin, rig } = this.parties;
    this.beforeChange(settings);
    if (rig.stage.cast.operator)
      return this.changeSpec(() => admin.update(proxies, proxyName, (proxy) => (proxy.spec = settings)));
    const status = proxyStatus(settings);
    await admin.update(
      controllerConfigs,
      controllerConfigName,
      ({ spec }) => (spec.proxy = status?.noProxy ? status : null),
    );
  }

  /** Also waits until everything has followed, and for `timing.settle` more. */
  async apply(settings: ProxySettings): Promise<void> {
    await this.set(settings);
    await this.untilPoolsFollow();
    if (this.parties.rig.stage.cast.operator) await this.untilOperatorFollows();
    await this.parties.rig.waits.settle();
  }

  async untilOperatorFollows(): Promise<boolean> {
    return (await this.untilDaemonsHaveIt()) && (await this.untilDaemonsLoseIt()) && this.untilHealthIsReported();
  }

  remove(): Promise<void> {
    return this.set({});
  }
}
