import type { Recording } from '../harness/recording.js';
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
    const { waits, recorder } = this.recording;
    return waits.until("the proxy to reach the daemon's DaemonSet", () => missingOnDaemons(recorder)?.reason ?? true);
  }

  untilDaemonsLoseIt(): Promise<boolean> {
    const { waits, recorder } = this.recording;
    return waits.until("the proxy to leave the daemon's DaemonSet", () => leftOnDaemons(recorder)?.reason ?? true);
  }

  untilControllerConfigHasIt(): Promise<boolean> {
    const { waits, recorder } = this.recording;
    return waits.until(
      'the proxy to reach the ControllerConfig',
      () => missingInControllerConfig(recorder)?.reason ?? true,
    );
  }

  untilDeploymentHasIt(): Promise<boolean> {
    const { waits, recorder } = this.recording;
    return waits.until(
      "the proxy to reach the controller's Deployment",
      () => deploymentShortfall(recorder)?.reason ?? true,
    );
  }

  untilHealthIsReported(): Promise<boolean> {
    const { waits, recorder } = this.recording;
    return waits.until("the ClusterOperator's conditions", () => healthShortfall(recorder)?.reason ?? true);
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
}
