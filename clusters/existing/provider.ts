import { randomBytes } from 'node:crypto';
import type { Need } from '../../helpers/harness/env.js';
import { Journal } from '../../helpers/harness/live/journal.js';
import type { Timing } from '../../helpers/history/events.js';
import type { KubeClient } from '../../helpers/kube/client.js';
import type { ClusterProvider } from '../cluster.js';
import { takeLease } from './lease.js';
import { Undo } from './undo.js';

export const liveNeeds: readonly Need[] = ['controller-manager'];

export interface ChangeListener {
  /** Tells of each step of the undo. */
  note?(this: void, line: string): void;
  /** Another nlc has taken the cluster over. No request of this one is sent any more. */
  leaseLost?(): void;
}

/** A user's cluster while one nlc may change it. Both functions return what could not be undone. */
export interface LiveCluster {
  journal: Journal;
  /** Undoes all but the run's own pool and machines. */
  tidy(): Promise<string[]>;
  stop(): Promise<string[]>;
}

const newId = (): string => randomBytes(3).toString('hex');

function lock(client: KubeClient, holder: string, listener: ChangeListener): Promise<() => Promise<void>> {
  return takeLease(client, holder, () => {
    client.connection.patienceMs = 0;
    client.connection.credentials = () => Promise.reject(new Error('another nlc has taken the Lease'));
    listener.leaseLost?.();
  });
}

const undoOf = (client: KubeClient, journal: Journal, timing: Timing, { note }: ChangeListener): Undo =>
  new Undo(client, journal, timing, (line) => note?.(line));

/** To start it is to take the Lease and begin the journal. */
export function existingCluster(
  client: KubeClient,
  timing: Timing,
  listener: ChangeListener,
): ClusterProvider<LiveCluster> {
  return {
    abilities: liveNeeds,
    async start() {
      const run = newId();
      const release = await lock(client, `run ${run}`, listener);
      const journal = await Journal.begin(client, run).catch(async (error: unknown) => {
        await release();
        throw error;
      });
      const undo = undoOf(client, journal, timing, listener);
      return {
        journal,
        tidy: () => undo.betweenScenarios(),
        stop: () =>
          undo
            .everything()
            .catch((error: unknown) => [`The undoing broke off: ${String(error)}`])
            .finally(release),
      };
    },
  };
}

/** Undoes what an earlier run's journal lists. `run` is absent when there is no journal. */
export async function undoEarlierRun(
  client: KubeClient,
  timing: Timing,
  listener: ChangeListener,
): Promise<{ run?: string; problems: string[] }> {
  const release = await lock(client, `restore ${newId()}`, listener);
  try {
    const journal = await Journal.find(client);
    return { run: journal?.run, problems: journal ? await undoOf(client, journal, timing, listener).everything() : [] };
  } finally {
    await release();
  }
}
