import { type Journal, type ProxyUrls, sameUrls } from '../../harness/live/journal.js';
import type { Recording } from '../../harness/recording.js';
import { pools, proxies } from '../../openshift/kinds.js';
import { proxyName } from '../../openshift/names.js';
import { EgressProxyView } from '../egress-proxy-view.js';
import { PoolView } from '../pool-view.js';

/** A live cluster's proxy. Each change is journalled first. */
export class LiveEgressProxy extends EgressProxyView {
  private current: ProxyUrls | undefined;
  private original: ProxyUrls = {};

  constructor(
    recording: Recording,
    private readonly journal: Journal,
    private readonly ownPool: PoolView,
  ) {
    super(recording, [ownPool, new PoolView(recording, 'master')]);
  }

  /** Pauses every pool but the run's own, and makes sure that the controller has seen it. */
  async pauseOtherPools(): Promise<void> {
    const { client, recorder, waits } = this.recording;
    for (const { metadata, spec } of (await client.list(pools)).items) {
      if (metadata.name === this.ownPool.name || spec.paused) continue;
      await this.journal.add({ type: 'paused', pool: metadata.name, config: spec.configuration?.name ?? '' });
      await this.recording.as('admin').patch(pools, metadata.name, { spec: { paused: true } });
    }
    recorder.on(pools, () => waits.wake());
    await waits.forHarness('every other pool to know of its pause', () => this.unsafePool() ?? true);
    await waits.settle();
  }

  async set(url: string): Promise<void> {
    const unsafe = this.unsafePool();
    if (unsafe) throw new Error(`pool ${unsafe} is not paused, so the proxy is left alone`);
    await this.write({ httpProxy: url, httpsProxy: url });
  }

  /** Back to what the cluster had, which may be a proxy of its own. */
  revert(): Promise<void> {
    return this.write(this.original);
  }

  private unsafePool(): string | undefined {
    return [...this.recording.recorder.objects(pools).values()].find(
      ({ metadata, spec, status }) =>
        metadata.name !== this.ownPool.name && !(spec.paused && status?.observedGeneration === metadata.generation),
    )?.metadata.name;
  }

  private async write(next: ProxyUrls): Promise<void> {
    const proxy = await this.recording.client.get(proxies, proxyName);
    const { httpProxy, httpsProxy } = proxy.spec;
    if (this.current && !sameUrls(proxy.spec, this.current))
      throw new Error('someone else has changed the proxy meanwhile');
    if (!this.current) this.original = { httpProxy, httpsProxy };
    this.beforeChange(next);
    await this.journal.noteProxy({ httpProxy, httpsProxy }, next);
    const patch = {
      metadata: { resourceVersion: proxy.metadata.resourceVersion },
      spec: { httpProxy: next.httpProxy ?? null, httpsProxy: next.httpsProxy ?? null },
    };
    await this.changeSpec(() => this.recording.as('admin').patch(proxies, proxyName, patch));
    this.current = next;
  }
}
