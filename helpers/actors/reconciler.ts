import { hasStatus } from '../kube/client.js';
import type { ActorContext } from './context.js';

/**
 * Returns the function that asks for a step on one key. Steps of a key never overlap, and one that is asked for
 * meanwhile follows. A step that loses a race is not repeated here, since the write that won brings a new event.
 */
export function reconciler(
  context: Pick<ActorContext, 'inBackground'>,
  step: (key: string) => Promise<unknown>,
): (key: string) => void {
  const askedAgain = new Map<string, boolean>();
  const run = async (key: string): Promise<void> => {
    do {
      askedAgain.set(key, false);
      await step(key).catch((error: unknown) => {
        if (!hasStatus(error, 404, 409)) throw error;
      });
    } while (askedAgain.get(key));
    askedAgain.delete(key);
  };
  return (key) => {
    if (askedAgain.has(key)) askedAgain.set(key, true);
    else context.inBackground(run(key));
  };
}
