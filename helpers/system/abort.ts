import { once } from 'node:events';

/** Also resolves for a signal that has come already. */
export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort');
}
