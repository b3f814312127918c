import { randomBytes } from 'node:crypto';
import { proxyStatus } from '../actors/network-operator.js';
import { redactedUrl } from '../history/proxy-facts.js';
import { controllerConfigs, proxies } from '../kube/kinds.js';
import { controllerConfigName, daemonSetKey, proxyName } from '../kube/names.js';
import type { ProxySettings } from '../kube/objects.js';
import { healthShortfall, leftOnDaemons, missingOnDaemons } from '../verdicts/proxy.js';
import type { Parties } from './parties.js';
import { TestPool } from './test-pool.js';

/** Proxy URLs are data: nothing dials them. */
export function proxyUrl(name: string, { password = false } = {}): string {
  return `http://${password ? `user:${randomBytes(9).toString('hex')}%40x@` : ''}${name}.invalid:3128`;
}

/** The cluster-wide proxy. With no operator running, the scenario writes what an operator would. */
export class ClusterProxy {
  private targetsBefore = new Map<TestPool, string | undefined>();

  constructor(
    private readonly parties: Parties,
    private readonly pools: [TestPool, ...TestPool[]],
  ) {}

  /** A master and two workers, Updated, under an operator that has finished starting if there is one. */
  async prepareCluster(): Promise<void> {
    const { waits, recorder, stage } = this.parties.rig;
    if (stage.cast.operator) {
      await waits.until(
        "the daemon's DaemonSet",
        () => recorder.get('DaemonSet', daemonSetKey) !== undefined || 'none',
      );
      // A starting operator rewrites the ControllerConfig, and with it every pool's config.
      await Promise.all(this.pools.map((pool) => pool.untilRendered()));
      await waits.silence();
    }
    await Promise.all(this.pools.map((pool) => pool.addNodes(pool.name === 'master' ? 1 : 2)));
    await TestPool.untilAllUpdated(...this.pools);
    if (stage.cast.operator) await this.untilHealthIsReported();
  }

  async set(settings: ProxySettings): Promise<void> {
    const { admin, rig } = this.parties;
    for (const url of [settings.httpProxy, settings.httpsProxy]) redactedUrl(url ?? '', rig.secrets);
    this.targetsBefore = new Map(this.pools.map((pool) => [pool, pool.facts?.target]));
    const status = proxyStatus(settings);
    if (!rig.stage.cast.operator) {
      await admin.update(
        controllerConfigs,
        controllerConfigName,
        ({ spec }) => (spec.proxy = status?.noProxy ? status : null),
      );
      return;
    }
    const before = rig.recorder.get('Proxy', proxyName);
    await admin.update(proxies, proxyName, (proxy) => (proxy.spec = settings));
    await rig.waits.forHarness(
      "the proxy's status",
      () => rig.recorder.get('Proxy', proxyName) !== before || 'unchanged',
    );
  }

  remove(): Promise<void> {
    return this.set({});
  }

  /** Waits until every pool has a new target since the last change, and a status that knows of it. */
  untilPoolsFollow(): Promise<boolean> {
    return this.parties.rig.waits.until('the proxy change to reach the pools', () => {
      const behind = this.pools.filter((pool) => pool.facts?.target === this.targetsBefore.get(pool) || !pool.observed);
      return behind.length === 0 || `not yet in ${behind.map(({ name }) => name).join(' and ')}`;
    });
  }

  untilDaemonsHaveIt(): Promise<boolean> {
    const { waits, recorder } = this.parties.rig;
    return waits.until("the proxy to reach the daemon's DaemonSet", () => missingOnDaemons(recorder)?.reason ?? true);
  }

  untilDaemonsLoseIt(): Promise<boolean> {
    const { waits, recorder } = this.parties.rig;
    return waits.until("the proxy to leave the daemon's DaemonSet", () => leftOnDaemons(recorder)?.reason ?? true);
  }

  untilHealthIsReported(): Promise<boolean> {
    const { waits, recorder } = this.parties.rig;
    return waits.until("the ClusterOperator's conditions", () => healthShortfall(recorder)?.reason ?? true);
  }
}
