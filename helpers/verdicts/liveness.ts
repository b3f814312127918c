import type { KindName, Snapshot } from '../history/facts.js';
import { type History, lastUpTo } from '../history/history.js';
import { nameOfKind, type OwnFacts } from '../history/own-facts.js';
import { fail, inClause, inconclusive, type Outcome, pass, type Proof } from './requirement.js';

/** What keeps a snapshot from being the promised one. */
export interface Shortfall {
  reason: string;
  kind: KindName | OwnFacts;
  key: string;
  /** Tells it from the other things that may be missing of such an object. */
  clause?: string;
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
    const failure = fail(missing.reason, ...(context?.(missing, expiry.rv) ?? []), lastChange?.event, expiry);
    return inClause(`${nameOfKind(missing.kind)} ${missing.clause ?? 'shortfall'}`, failure);
  }
  const missing = shortfall(history.final, history.lastVersion);
  if (!missing) return pass(witness);
  const busy = history.of('expiry').find((expiry) => expiry.busy)?.busy;
  return inconclusive(`${busy ?? "the scenario ended before the target's time was up"}: ${missing.reason}`);
}
