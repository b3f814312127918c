import { setTimeout as sleep } from 'node:timers/promises';
import { does } from './styles.js';

const retryMs = 50;
const thinkingMs = 15;
const waitingMs = 700;

export function log(message: string): void {
  console.log(`${new Date().toISOString()} ${message}`);
}

export async function retried<T>(attempt: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const { status = 500 } = error as { status?: number };
      if (does('exit-on-server-error') && status >= 500 && process.argv[2] === 'controller') {
        log(`starts afresh: ${String(error)}`);
        process.exit(1);
      }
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
      await sleep(does('wait-before-each-pass') ? waitingMs : does('think-first') ? thinkingMs : 1);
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
