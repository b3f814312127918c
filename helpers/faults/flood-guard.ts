import type { EventEmitter } from 'node:events';
import type { Role } from '../history/events.js';
import { type RequestInfo, wasCommitted } from '../kube/request-info.js';
import type { RequestLog } from './request-log.js';

const mebibyte = 1024 * 1024;

// Each node may get a request and a watch of its own at the same time.
const openLimit = (nodes: number): number => 1000 + 2 * nodes;
const storedLimit = (nodes: number): number => 64 * mebibyte + (nodes * mebibyte) / 4;

export interface FloodLimits {
  /** It runs for as long as its user likes, as under `nlc up`, so the sum of its writes has no limit. */
  openEnded?: boolean;
}

/** Keeps a target from exhausting the control plane. Past a limit the scenario is void, since no reply is true any more. */
export class FloodGuard {
  private open = 0;
  private flooded = false;

  constructor(
    private readonly log: RequestLog,
    private readonly options: FloodLimits = {},
  ) {}

  /** Serves a request within the limits. It is open until the work is done and the reply has left, or was given up. */
  async serve(role: Role, response: EventEmitter, work: () => Promise<void>): Promise<void> {
    const limit = openLimit(this.log.history.header.limits.nodes);
    if (this.open >= limit) this.trip(`the ${role} had more than ${limit} requests and watches open at once`);
    if (this.flooded) throw new Error('the target floods the API');
    this.open += 1;
    const closed = new Promise((resolve) => response.once('close', resolve));
    try {
      await work();
    } finally {
      void closed.then(() => (this.open -= 1));
    }
  }

  /** etcd keeps each version of an object whole, so a write counts by its reply, however small the request. */
  count(role: Role, info: RequestInfo, status: number, reply: Buffer): void {
    if (!wasCommitted(info, status)) return;
    const { limits } = this.log.history.header;
    this.log.storedBytes += reply.length;
    const limit = storedLimit(limits.nodes);
    if (this.log.storedBytes > limit && !this.options.openEnded)
      this.trip(`the ${role} wrote more than ${Math.floor(limit / mebibyte)} MiB of objects`);
  }

  private trip(what: string): void {
    this.flooded = true;
    this.log.history.trouble(`${what}, which is the limit. Look for a loop in the target that floods the API`);
  }
}
