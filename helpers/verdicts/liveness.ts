import type { KindName, Snapshot } from '../history/facts.js';
import { type History, lastUpTo } from '../history/history.js';
import { fail, inconclusive, type Outcome, pass, type Proof } from './requirement.js';

/** How an expiry's `held` begins when nothing could have been in time. */
export const tooBusy = 'the machine is too busy';

/** What keeps a snapshot from being the promised one. */
export interface Shortfall {
  reason: string;
  kind: KindName;
  key: string;
}

export interface Eventuality {
  /** The version from which the target owed the promised state. */
  since: number;
  shortfall: (cluster: Snapshot, rv: number) => Shortfall | undefined;
  witness: string;
  /** What provoked the failure, for the evidence. */
  context?: (shortfall: Shortfall, rv: number) => Proof[];
}

/** Fails when a wait expired, with nothing held, while the promised state was still missing. */
export function eventually(history: History, { since, shortfall, witness, context }: Eventuality): Outcome {
  for (const expiry of history.of('expiry')) {
    const missing =
      expiry.held.length === 0 && expiry.rv >= since ? shortfall(history.at(expiry.rv), expiry.rv) : undefined;
    if (!missing) continue;
    const lastChange = lastUpTo(history.changesOf(missing.kind, missing.key), expiry.rv);
    return fail(missing.reason, ...(context?.(missing, expiry.rv) ?? []), lastChange?.event, expiry);
  }
  const missing = shortfall(history.final, history.lastVersion);
  if (!missing) return pass(witness);
  const busy = history
    .of('expiry')
    .flatMap(({ held }) => held)
    .find((hindrance) => hindrance.startsWith(tooBusy));
  return inconclusive(`${busy ?? "the scenario ended before the target's time was up"}: ${missing.reason}`);
}
