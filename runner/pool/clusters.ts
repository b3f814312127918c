import { availableParallelism } from 'node:os';
import type { Cluster, ClusterProvider } from '../../clusters/cluster.js';

/** Gives each cluster to one job at a time, and replaces one that comes back dirty. */
export class ClusterPool {
  private readonly running = new Set<Cluster>();
  private readonly idle: Cluster[] = [];
  private waiting: ((cluster: Cluster) => void)[] = [];
  private booting = 0;
  private lacking = 0;
  private closed = false;

  constructor(
    private readonly provider: ClusterProvider,
    size: number,
    /** A cluster could not be started or stopped. */
    private readonly onBroken: (error: unknown) => void,
  ) {
    // A boot takes a whole core, so starting all at once would only make the first one late.
    let unstarted = size;
    const lane = async (): Promise<void> => {
      while (unstarted-- > 0 && !this.closed) await this.start();
    };
    for (let core = 0; core < availableParallelism(); core++) void lane();
  }

  /** Jobs wait, and no cluster is on its way. */
  get isShort(): boolean {
    return this.waiting.length > 0 && this.booting === 0;
  }

  /** In the order of asking, but for an urgent one. Undefined if the signal comes first. */
  acquire(signal?: AbortSignal, urgent = false): Promise<Cluster | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    if (this.idle.length > 0) return Promise.resolve(this.idle.shift());
    return new Promise((resolve) => {
      const leave = (cluster?: Cluster): void => {
        this.waiting = this.waiting.filter((other) => other !== leave);
        signal?.removeEventListener('abort', giveUp);
        resolve(cluster);
      };
      const giveUp = (): void => leave();
      signal?.addEventListener('abort', giveUp);
      this.waiting[urgent ? 'unshift' : 'push'](leave);
      this.replenish();
    });
  }

  release(cluster: Cluster, clean: boolean): void {
    if (clean) return this.offer(cluster);
    this.stop(cluster).catch(this.onBroken);
    this.grow();
  }

  /** Boots one more, as soon as a job waits. */
  grow(): void {
    this.lacking += 1;
    this.replenish();
  }

  async close(): Promise<void> {
    this.closed = true;
    this.waiting = [];
    await Promise.allSettled([...this.running].map((cluster) => this.stop(cluster)));
  }

  private replenish(): void {
    if (this.lacking === 0 || this.waiting.length === 0 || this.closed) return;
    this.lacking -= 1;
    void this.start();
  }

  private async start(): Promise<void> {
    this.booting += 1;
    try {
      const cluster = await this.provider.start().finally(() => (this.booting -= 1));
      this.running.add(cluster);
      if (this.closed) await this.stop(cluster);
      else this.offer(cluster);
    } catch (error) {
      this.onBroken(error);
    }
  }

  private async stop(cluster: Cluster): Promise<void> {
    if (this.running.delete(cluster)) await cluster.stop();
  }

  private offer(cluster: Cluster): void {
    const [next] = this.waiting;
    if (next) next(cluster);
    else this.idle.push(cluster);
  }
}
