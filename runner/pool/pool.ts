// The one runner. Every command that plays anything in the lab hands its jobs to a `WorkerPool`.
import type { ClusterProvider } from '../../clusters/cluster.js';
import { customKinds } from '../../clusters/crds.js';
import { crdSources, labFor, needsRbac } from '../../clusters/lab.js';
import type { Role } from '../../helpers/history/events.js';
import { untilAborted } from '../../helpers/system/abort.js';
import { type Certificate, loopbackCertificate } from '../../helpers/system/certificate.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { atClockRate } from '../../targets/clock-rate.js';
import type { Target } from '../../targets/target.js';
import type { Catalogue } from '../catalogue.js';
import type { Job, JobResult, TargetRun } from '../jobs/job.js';
import type { Control, RunListener } from '../listener.js';
import { type LabOptions, maxJobs } from '../options.js';
import { explainFullDisk } from '../results/full-disk.js';
import { ClusterPool } from './clusters.js';
import { defaultJobs, hasRoom, readCpu } from './size.js';
import { type Watching, Worker } from './worker.js';

export interface PoolSetup extends Control<Pick<RunListener, 'note' | 'warn'>> {
  options: LabOptions;
  catalogue: Catalogue;
  /** The first one's roles must survive a first start. */
  runs: [TargetRun, ...TargetRun[]];
  roles: Role[];
  /** No more workers than this are of use. */
  jobCount: number;
  /** For a caller whose kubeconfigs outlive the pool. */
  certificate?: Certificate;
}

/** Plays each job in a worker process, on a cluster that no other job uses meanwhile. */
export class WorkerPool {
  private readonly clusters: ClusterPool;
  private readonly workers = new Set<Worker>();
  private readonly idle: Worker[];
  private mostSize = 0;

  constructor(
    readonly provider: ClusterProvider,
    public size: number,
    private readonly shared: { scratch: Scratch; certificate: Certificate },
    private readonly setup: PoolSetup,
    onBroken: (error: unknown) => void,
  ) {
    this.clusters = new ClusterPool(provider, size, onBroken);
    // They load while the clusters boot.
    this.idle = Array.from({ length: size }, () => this.newWorker());
  }

  /** How many jobs to hand it at a time. One must wait for it to grow. */
  get appetite(): number {
    return Math.max(this.size, Math.min(this.size + 2, this.mostSize));
  }

  /** Adds a cluster and a worker whenever jobs wait while the machine has room, until the signal. */
  async growUpTo(mostSize: number): Promise<void> {
    const { clusters, setup } = this;
    this.mostSize = mostSize;
    // The first step needs a run that was idle on average, or each lull of a busy target would cost one more cluster.
    let earlier = [readCpu()];
    while (this.size < mostSize && !setup.signal.aborted) {
      const wasShort = clusters.isShort;
      if (!(await hasRoom(...earlier)) || !wasShort || !clusters.isShort) continue;
      earlier = [];
      this.size += 1;
      this.idle.push(this.newWorker());
      clusters.grow();
    }
  }

  /** Undefined when the job was called off before it began, or its worker broke. Its history then says so. */
  async play(job: Job, watching: Watching = {}): Promise<JobResult | undefined> {
    const { scratch, certificate } = this.shared;
    const { signal, listener } = this.setup;
    const cluster = await this.clusters.acquire(watching.signal, watching.urgent);
    signal.throwIfAborted();
    if (!cluster) return undefined;
    let worker = this.idle.shift();
    if (!worker?.alive) worker = this.newWorker();
    const place = { cluster: cluster.access, certificate, scratch: scratch.path };
    let refusal: SetupError | undefined;
    const result = await worker.play(job, place, watching).catch((error: unknown) => {
      if (error instanceof SetupError) refusal = error;
      else listener.warn?.(`a worker broke: ${messageOf(error)}`);
    });
    signal.throwIfAborted();
    if (result?.kept) return result;
    if (result) this.idle.push(worker);
    else {
      await worker.kill();
      // It has left its targets running.
      if (worker.pid) scratch.endGroups(worker.pid);
    }
    this.clusters.release(cluster, result?.clean ?? false);
    if (refusal) throw refusal;
    return result ?? undefined;
  }

  /** Replaces now what the next job would have to wait for. */
  keepWarm(): void {
    if (!this.idle.some(({ alive }) => alive)) this.idle.unshift(this.newWorker());
    void this.clusters.acquire().then((cluster) => cluster && this.clusters.release(cluster, true));
  }

  /** Afterwards no history grows any more. */
  async close(): Promise<void> {
    await Promise.all([...this.workers].map((worker) => worker.kill()));
    await this.clusters.close();
  }

  private newWorker(): Worker {
    const worker = new Worker(this.setup.catalogue.files);
    this.workers.add(worker);
    return worker;
  }
}

async function tryFirstStarts(pool: WorkerPool, { runs: [run], roles }: PoolSetup): Promise<void> {
  const tryOne = async (role: Role): Promise<void> => {
    if (!(await pool.play({ type: 'first-start', role, run, selected: [] })))
      throw new Error(`the worker that tried the ${role}'s first start broke`);
  };
  await Promise.all(roles.map(tryOne));
}

/** What a cluster is prepared with for a target. Targets that agree in it can share a pool. */
export function clusterNeeds({ kinds, roles }: Target): unknown {
  const shipments = Object.values(roles);
  return [crdSources(undefined, kinds, shipments), needsRbac(shipments)];
}

/** Returns when `work` has ended or the signal has come, with nothing left running. */
export async function withWorkerPool(setup: PoolSetup, work: (pool: WorkerPool) => Promise<unknown>): Promise<void> {
  const { options, catalogue, runs, jobCount, listener } = setup;
  const over = new AbortController();
  const signal = AbortSignal.any([setup.signal, over.signal]);
  const scratch = Scratch.create();
  let pool: WorkerPool | undefined;

  const open = async (): Promise<void> => {
    const lab = labFor(options);
    const targets = runs.map(({ target, clockRate }) => atClockRate(target, clockRate));
    const extraKinds = [...targets.flatMap(({ kinds }) => kinds), ...customKinds(catalogue.facts)];
    const making = setup.certificate ? Promise.resolve(setup.certificate) : loopbackCertificate();
    const provider = await lab.provider({
      scratch,
      certificate: making,
      extraKinds,
      shipments: targets.flatMap(({ roles }) => Object.values(roles)),
      say: (line) => listener.note?.(line),
    });
    const certificate = await making;
    signal.throwIfAborted();
    const size = Math.min(options.jobs ?? defaultJobs(targets, jobCount), jobCount, lab.mostClusters);
    pool = new WorkerPool(provider, size, { scratch, certificate }, { ...setup, signal }, (error) => over.abort(error));
    await tryFirstStarts(pool, setup);
    void pool.growUpTo(Math.min(options.jobs ?? maxJobs, jobCount, lab.mostClusters));
    await work(pool);
  };
  try {
    await Promise.race([open(), untilAborted(signal)]);
    signal.throwIfAborted();
  } catch (error) {
    // While the scratch folder still takes its room.
    if (!setup.signal.aborted) explainFullDisk(runs[0].folder)(error);
  } finally {
    over.abort();
    await pool?.close();
    scratch.destroy();
  }
}
