import type { Recording } from '../harness/recording.js';
import type { Snapshot } from '../history/facts.js';
import { proxyName } from '../openshift/names.js';
import type { ProxySettings } from '../openshift/objects.js';
import {
  deploymentShortfall,
  healthShortfall,
  leftOnDaemons,
  missingInControllerConfig,
  missingOnDaemons,
} from '../openshift/proxy.js';
import { redactedUrl } from '../openshift/proxy-facts.js';
import type { Shortfall } from '../verdicts/liveness.js';
import type { PoolView } from './pool-view.js';

/** The waits for a change of the cluster's proxy to take effect. */
export class EgressProxyView {
  private targetsBefore = new Map<PoolView, string | undefined>();

  constructor(
    protected readonly recording: Recording,
    private readonly followers: PoolView[],
  ) {}

  /** Waits until every pool has a new target since the last change, and a status that knows of it. */
  untilPoolsFollow(): Promise<boolean> {
    return this.recording.waits.until('the proxy change to reach the pools', () => {
      const behind = this.followers.filter(
        (pool) => pool.facts?.target === this.targetsBefore.get(pool) || !pool.observed,
      );
      return behind.length === 0 || `not yet in ${behind.map(({ name }) => name).join(' and ')}`;
    });
  }

  untilDaemonsHaveIt(): Promise<boolean> {
    return this.untilNone("the proxy to reach the daemon's DaemonSet", missingOnDaemons);
  }

  untilDaemonsLoseIt(): Promise<boolean> {
    return this.untilNone("the proxy to leave the daemon's DaemonSet", leftOnDaemons);
  }

  untilControllerConfigHasIt(): Promise<boolean> {
    return this.untilNone('the proxy to reach the ControllerConfig', missingInControllerConfig);
  }

  untilDeploymentHasIt(): Promise<boolean> {
    return this.untilNone("the proxy to reach the controller's Deployment", deploymentShortfall);
  }

  untilHealthIsReported(): Promise<boolean> {
    return this.untilNone("the ClusterOperator's conditions", healthShortfall);
  }

  protected beforeChange({ httpProxy = '', httpsProxy = '' }: ProxySettings): void {
    for (const url of [httpProxy, httpsProxy]) redactedUrl(url, this.recording.secrets);
    this.targetsBefore = new Map(this.followers.map((pool) => [pool, pool.facts?.target]));
  }

  /** The status is the cluster's part, not the target's. */
  protected async changeSpec(write: () => Promise<unknown>): Promise<void> {
    const { waits, recorder } = this.recording;
    const before = recorder.get('Proxy', proxyName);
    await write();
    await waits.forHarness("the proxy's status", () => recorder.get('Proxy', proxyName) !== before || 'unchanged');
  }

  private untilNone(goal: string, shortfallIn: (cluster: Snapshot) => Shortfall | undefined): Promise<boolean> {
    const { waits, recorder } = this.recording;
    return waits.until(goal, () => shortfallIn(recorder)?.reason ?? true);
  }
}
