import { setTimeout as sleep } from 'node:timers/promises';

const retryMs = 50;

export function log(message: string): void {
  console.log(`${new Date().toISOString()} ${message}`);
}

export async function retried<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      log(`will try again: ${String(error)}`);
      await sleep(retryMs);
    }
  }
}

/**
 * Returns the function that asks for a key to be reconciled. Passes over one key never overlap, and one that throws
 * or returns `again` is repeated.
 */
export function workQueue(reconcile: (key: string) => Promise<'again' | void>): (key: string) => void {
  const dirty = new Map<string, boolean>();
  const work = async (key: string): Promise<void> => {
    do {
      await sleep(1);
      dirty.set(key, false);
      if ((await retried(() => reconcile(key))) === 'again') await sleep(retryMs).then(() => dirty.set(key, true));
    } while (dirty.get(key));
    dirty.delete(key);
  };
  return (key) => {
    const idle = !dirty.has(key);
    dirty.set(key, true);
    if (idle) void work(key);
  };
}
