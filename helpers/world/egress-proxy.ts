import { randomBytes } from 'node:crypto';
import { proxyStatus } from '../actors/network-operator.js';
import { controllerConfigs, proxies } from '../openshift/kinds.js';
import { controllerConfigName, daemonSetKey, proxyName } from '../openshift/names.js';
import type { ProxySettings } from '../openshift/objects.js';
import type { Actors } from './actors.js';
import { EgressProxyView } from './egress-proxy-view.js';
import { TestPool } from './test-pool.js';

/** Proxy URLs are data: nothing dials them. */
export function proxyUrl(name: string, { password = false } = {}): string {
  return `http://${password ? `user:${randomBytes(9).toString('hex')}%40x@` : ''}${name}.invalid:3128`;
}

/** The cluster-wide proxy. With no operator running, the scenario writes what an operator would. */
export class EgressProxy extends EgressProxyView {
  constructor(
    private readonly actors: Actors,
    private readonly pools: [TestPool, ...TestPool[]],
  ) {
    super(actors.harness, pools);
  }

  async untilOperatorHasStarted(): Promise<void> {
    const { waits, recorder, env } = this.actors.harness;
    if (!env.roles.operator) return;
    await waits.until("the daemon's DaemonSet", () => recorder.get('DaemonSet', daemonSetKey) !== undefined || 'none');
    // A starting operator rewrites the ControllerConfig, and with it every pool's config.
    await Promise.all(this.pools.map((pool) => pool.untilRendered()));
    await waits.untilQuiet();
  }

  /** A master and two workers, Updated, under an operator that has finished starting if there is one. */
  async addThreeNodes(): Promise<void> {
    await this.untilOperatorHasStarted();
    await Promise.all(this.pools.map((pool) => pool.addNodes(pool.name === 'master' ? 1 : 2)));
    await TestPool.untilAllUpdated(...this.pools);
    if (this.actors.harness.env.roles.operator) await this.untilHealthIsReported();
  }

  /** @deprecated Use `addThreeNodes`. */
  prepareCluster(): Promise<void> {
    return this.addThreeNodes();
  }

  async set(settings: ProxySettings): Promise<void> {
    const { admin, harness } = this.actors;
    this.beforeChange(settings);
    if (harness.env.roles.operator)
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
    if (this.actors.harness.env.roles.operator) await this.untilOperatorFollows();
    await this.actors.harness.waits.settle();
  }

  async untilOperatorFollows(): Promise<boolean> {
    return (await this.untilDaemonsHaveIt()) && (await this.untilDaemonsLoseIt()) && this.untilHealthIsReported();
  }

  remove(): Promise<void> {
    return this.set({});
  }
}
