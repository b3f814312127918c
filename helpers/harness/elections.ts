// Leader election, as far as the fault proxy sees it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../history/events.js';
import { keyOf, type Lease } from '../kube/objects.js';
import { type RequestInfo, wasCommitted } from '../kube/request-info.js';
import { kindOfResource } from '../openshift/extract.js';
import type { TargetClock } from './target-clock.js';

/** One process of a role, across its restarts. */
export interface Candidate {
  role: Role;
}

interface Hold {
  holder: Candidate;
  durationMs: number;
}

// Before Leases, client-go kept the same record on a ConfigMap or an Endpoints object.
const leaderAnnotation = 'control-plane.alpha.kubernetes.io/leader';
const lockKinds: Record<string, string> = { leases: 'Lease', configmaps: 'ConfigMap', endpoints: 'Endpoints' };

// A longer one guards something else, such as a node under maintenance.
const longestLeaseMs = 10 * 60_000;
const lookMs = 20;

function recordIn(lock: Lease): Lease['spec'] {
  try {
    return lock.spec ?? (JSON.parse(lock.metadata.annotations?.[leaderAnnotation] ?? '{}') as Lease['spec']);
  } catch {
    return undefined;
  }
}

export const lockName = ({ kind, key }: { kind: string; key: string }): string => `${kind} ${key}`;

/** Knows which process holds which Lease, and which one acts for its role. */
export class Elections {
  /** By `lockName`. */
  readonly holds = new Map<string, Hold>();
  /** The process that last changed an object that histories keep. */
  readonly acting = new Map<Role, Candidate>();

  constructor(
    private readonly clock: TargetClock,
    private readonly stopped: AbortSignal,
  ) {}

  note(candidate: Candidate, info: RequestInfo, status: number, reply: Buffer): void {
    if (!wasCommitted(info, status) || candidate.role === 'daemon') return;
    if (kindOfResource(info.resource)) this.acting.set(candidate.role, candidate);
    const kind = lockKinds[info.resource];
    if (!kind || info.verb.startsWith('delete')) return;
    const lock = JSON.parse(reply.toString()) as Lease;
    const { holderIdentity, leaseDurationSeconds = 0 } = recordIn(lock) ?? {};
    const [name, durationMs] = [lockName({ kind, key: keyOf(lock) }), leaseDurationSeconds * 1000];
    if (holderIdentity && durationMs <= longestLeaseMs) this.holds.set(name, { holder: candidate, durationMs });
    else this.holds.delete(name);
  }

  /**
   * A successor must let the Leases of a process that died run out, so the target's time stands still until one of them
   * is taken. It gets twice their duration, since client-go counts that from its own first look, and then looks seldom.
   */
  async awaitSuccessor(dead: Candidate): Promise<void> {
    const left = [...this.holds].filter(([, { holder }]) => holder === dead);
    if (left.length === 0) return;
    const deadline = performance.now() + 2 * Math.max(...left.map(([, { durationMs }]) => durationMs));
    const untaken = (): boolean => left.every(([name, hold]) => this.holds.get(name) === hold);
    await this.clock.without(async () => {
      while (untaken() && performance.now() < deadline && !this.stopped.aborted) await sleep(lookMs);
    });
    for (const [name, hold] of left) if (this.holds.get(name) === hold) this.holds.delete(name);
  }
}
