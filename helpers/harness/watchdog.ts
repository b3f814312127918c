import { dirname } from 'node:path';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { namespaces } from '../kube/kinds.js';
import { isNearlyFull } from '../system/disk.js';
import { messageOf } from '../system/setup-error.js';
import type { Harness } from './harness.js';

const kibibyte = 1024;
const mebibyte = 1024 * kibibyte;
const lookMs = 100;
const longestRoundMs = 1000;
const mostMisses = 3;

// Far below what one history may hold, since the reports are made from all of a run's histories at once.
const historyLimit = (nodes: number): number => 8 * mebibyte + nodes * 48 * kibibyte;
const memoryLimit = (nodes: number): number => 512 * mebibyte + nodes * 256 * kibibyte;

const flooded = (what: string, limit: number): string =>
  `${what} passed its limit of ${Math.floor(limit / mebibyte)} MiB. Look for a loop in the target that floods the API`;

function holdsMoreThan(limit: number): boolean {
  const isOver = (): boolean => {
    const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
    return heap + buffers > limit;
  };
  if (!isOver()) return false;
  // Garbage, which may be an earlier scenario's, must not count.
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  return isOver();
}

function shortage({ history, env }: Harness): string | undefined {
  // The target and its hosts write there, and must not be blamed for a write that fails.
  if (isNearlyFull(env.scratch.path))
    return `the disk that holds ${dirname(env.scratch.path)} is full. Free some space, or set TMPDIR to another folder`;
  if (history.bytes > historyLimit(env.nodes)) return flooded('the history', historyLimit(env.nodes));
  if (holdsMoreThan(memoryLimit(env.nodes))) return flooded("the harness's memory", memoryLimit(env.nodes));
  return undefined;
}

/** Voids a scenario as soon as its disk is full, it outgrows its limits, or its API server is gone. It also tells the waits of stalls. */
export function startWatchdog(harness: Harness): void {
  const { history, client, waits, stopped } = harness;
  history.objection = () => shortage(harness);
  const look = (): void => {
    const trouble = shortage(harness);
    if (trouble) history.trouble(trouble);
  };
  // This read reaches etcd. A wait would notice a dead server only at its deadline, which may be minutes away.
  let misses = 0;
  const ask = async (): Promise<void> => {
    try {
      await client.find(namespaces, 'default');
      misses = 0;
    } catch (error) {
      // One miss may be a request that timed out while this process was stopped.
      if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED' || (misses += 1) >= mostMisses)
        history.trouble(`the API server is gone (${messageOf(error)})`);
      throw error;
    }
  };
  void waits.clock.follow(ask, Math.min(history.header.timing.settleMs / 4, longestRoundMs), stopped);
  const timer = setInterval(look, lookMs).unref();
  stopped.addEventListener('abort', () => clearInterval(timer));
}
