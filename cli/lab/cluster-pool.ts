import { availableParallelism } from 'node:os';
import type { Cluster, ClusterProvider } from '../../clusters/cluster.js';

/** Lends each cluster to one borrower at a time, and replaces one that comes back dirty. */
export class ClusterPool {
  /** Rejects when a cluster cannot be started. */
  readonly broken: Promise<never>;
  private readonly idle: Cluster[] = [];
  private readonly borrowers: ((cluster: Cluster) => void)[] = [];
  private fail?: (error: unknown) => void;
  private lacking = 0;

  constructor(
    private readonly provider: ClusterProvider,
    size: number,
  ) {
    this.broken = new Promise((_, reject) => (this.fail = reject));
    this.broken.catch(() => undefined);
    // A boot takes a whole core, so starting all at once would only make the first one late.
    let unstarted = size;
    const lane = async (): Promise<void> => {
      while (unstarted-- > 0) await this.start();
    };
    for (let core = 0; core < availableParallelism(); core++) void lane();
  }

  borrow(): Promise<Cluster> {
    const cluster = this.idle.shift();
    if (cluster) return Promise.resolve(cluster);
    const lent = new Promise<Cluster>((resolve) => this.borrowers.push(resolve));
    this.replenish();
    return lent;
  }

  giveBack(cluster: Cluster, clean: boolean): void {
    if (clean) return this.offer(cluster);
    cluster.stop().catch((error: unknown) => this.fail?.(error));
    this.lacking += 1;
    this.replenish();
  }

  private replenish(): void {
    if (this.lacking === 0 || this.borrowers.length === 0) return;
    this.lacking -= 1;
    void this.start();
  }

  private start(): Promise<void> {
    return this.provider.start().then((cluster) => this.offer(cluster), this.fail);
  }

  private offer(cluster: Cluster): void {
    const borrower = this.borrowers.shift();
    if (borrower) borrower(cluster);
    else this.idle.push(cluster);
  }
}
