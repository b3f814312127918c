import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { ClusterProvider } from '../../clusters/cluster.js';
import type { Role } from '../../helpers/history/events.js';
import { tryFirstStart } from '../../helpers/scenario/first-start.js';
import type { Certificate } from '../../helpers/system/certificate.js';
import type { Scratch } from '../../helpers/system/scratch.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import { castFor } from '../../targets/launcher.js';
import { ClusterPool } from './cluster-pool.js';
import { labVariable, messagesOn, type Order, send, type ToLab } from './messages.js';

export interface Job {
  order: number;
  scenario: string;
}

export interface LabListener {
  started?(job: Job): void;
  waiting?(job: Job, goal: string): void;
  failed?(job: Job, finding: Finding): void;
  /** `findings` is absent when the scenario was not needed, or its worker died. */
  finished?(job: Job, findings: Finding[] | undefined): void;
  /** The scenario failed, and goes on running. */
  kept?(job: Job, kubeconfigPath: string): void;
}

/** The parent's side of a run: it owns the clusters, lends one to each scenario, and hears how they go. */
export class Lab {
  readonly pool: ClusterPool;
  private readonly visits = new Map<Socket, Job & { pid: number }>();
  private readonly calledOff = new Set<number>();
  /** Some scenario did not pass. */
  wentWrong = false;
  private closed = false;
  private firstStarts: Promise<unknown> = Promise.resolve();

  constructor(
    readonly provider: ClusterProvider,
    readonly scratch: Scratch,
    readonly certificate: Certificate,
    readonly jobs: number,
    private readonly orders: Order[],
    private readonly listener: LabListener,
  ) {
    this.pool = new ClusterPool(provider, jobs);
  }

  /** Workers that start after this find the lab. */
  async open(): Promise<void> {
    const path = join(this.scratch.folder('lab'), 'socket');
    const server = createServer((socket) => void this.serve(socket.on('error', () => undefined)));
    await once(server.listen(path).unref(), 'listening');
    process.env[labVariable] = path;
  }

  /** No scenario gets a cluster until each of these roles has survived its first start. */
  tryFirstStarts({ target, standIn, seed, nodes }: Order, roles: Role[]): Promise<unknown> {
    const { scratch, certificate, pool } = this;
    const trials = roles.map(async (role) => {
      const cluster = await pool.borrow();
      const stage = {
        cluster: cluster.access,
        cast: castFor(role, target, standIn),
        scratch,
        certificate,
        seed,
        nodes,
        folder: scratch.folder('first-start'),
      };
      pool.giveBack(cluster, await tryFirstStart(role, stage));
    });
    const all = Promise.all(trials);
    this.firstStarts = all.catch(() => new Promise(() => undefined));
    return all;
  }

  /** Stops an order's scenarios, and starts no more of them. */
  callOff(order: number): void {
    this.calledOff.add(order);
    for (const [socket, job] of this.visits) if (job.order === order) send(socket, { type: 'not-needed' });
  }

  /** Kills the workers, and lends nothing to those that Mocha starts in their place. No history grows any more. */
  close(): void {
    this.closed = true;
    for (const { pid } of this.visits.values()) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // Ctrl-C reached it first.
      }
    }
  }

  private async serve(socket: Socket): Promise<void> {
    const messages = messagesOn<ToLab>(socket);
    const { value: job } = await messages.next();
    if (job?.type !== 'borrow') return;
    await this.firstStarts;
    if (this.closed) return;
    const order = this.orders[job.order];
    if (!order || this.calledOff.has(job.order)) {
      send(socket, { type: 'not-needed' });
      return this.listener.finished?.(job, undefined);
    }
    const cluster = await this.pool.borrow();
    if (this.closed) return;
    this.visits.set(socket, job);
    send(socket, {
      type: 'loan',
      order,
      cluster: cluster.access,
      certificate: this.certificate,
      scratch: this.scratch.path,
    });
    this.listener.started?.(job);
    let judged = false;
    let returned: { clean: boolean } | undefined;
    for await (const message of messages) {
      if (message.type === 'waiting') this.listener.waiting?.(job, message.goal);
      if (message.type === 'failure') this.listener.failed?.(job, message.finding);
      if (message.type === 'return') returned = message;
      if (message.type !== 'judged') continue;
      judged = true;
      this.wentWrong ||= message.findings.some(({ verdict }) => verdict !== 'pass');
      this.listener.finished?.(job, message.findings);
      if (order.keep && message.findings.some(({ verdict }) => verdict === 'fail'))
        this.keep(job, cluster.access.kubeconfig);
    }
    this.visits.delete(socket);
    if (this.closed) return;
    // A worker that died has left its targets running.
    if (!returned) this.scratch.endGroups(job.pid);
    this.wentWrong ||= !judged;
    if (!judged) this.listener.finished?.(job, undefined);
    this.pool.giveBack(cluster, returned?.clean ?? false);
  }

  private keep(job: Job, kubeconfig: string): void {
    const path = join(this.scratch.folder('kept'), 'kubeconfig');
    writeFileSync(path, kubeconfig);
    this.callOff(job.order);
    this.listener.kept?.(job, path);
  }
}
