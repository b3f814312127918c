import pRetry from 'p-retry';

export interface Pace {
  everyMs: number;
  forMs: number;
  signal?: AbortSignal;
}

/** Tries until the attempt does not throw. When the time is up, it throws what the last one did. */
export function poll<T>(attempt: () => Promise<T>, { everyMs, forMs, signal }: Pace): Promise<T> {
  return pRetry(attempt, { retries: Infinity, factor: 1, minTimeout: everyMs, maxRetryTime: forMs, signal });
}
