import { setTimeout as sleep } from 'node:timers/promises';

/** Returns the probe's first truthy value. The test's own timeout is the only deadline. */
export async function until<T>(probe: () => T | Promise<T>) {
  for (;;) {
    const value = await probe();
    if (value) return value;
    await sleep(20);
  }
}
