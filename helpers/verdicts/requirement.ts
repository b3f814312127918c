import type { DialectNeed } from '../history/dialect.js';
import type { HistoryEvent, Level, Role } from '../history/events.js';
import type { History } from '../history/history.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'skipped';

export interface Evidence {
  event: HistoryEvent;
  note?: string;
}

export type Outcome =
  | { verdict: 'pass' | 'inconclusive'; reason: string }
  | { verdict: 'fail'; reason: string; evidence: Evidence[]; doubt?: string; clause?: string };

/** A change of a live cluster that reaches beyond the run's own pool, and that the user must allow by its own flag. */
export type Consent = 'proxy' | 'key';

/** What only some live clusters have. */
export type LiveNeed = 'no-proxy' | 'controller-pod' | 'windows-set-of-two' | 'admission-policy';

/** What a live cluster can show of a requirement, beyond the live scenarios that judge it. */
export interface LiveTraits {
  /** Its live scenarios judge it only on a cluster that has this. */
  needs?: LiveNeed;
  /** Nothing can be held there, so a live run can fail it and never pass it. A consent narrows that to its scenarios. */
  watched?: true | Consent;
  /** `nlc observe` judges it, since any upgrade gives it a witness, or reports it only when it looks broken. */
  observed?: 'judged' | 'watched';
  /** Who else could have broken it under `nlc observe`, which makes a failure there inconclusive. */
  doubt?: string;
}

export interface Requirement {
  /** `suite/name` */
  id: string;
  level: Level;
  role: Role;
  promise: string;
  /** A safety promise is broken by something that happens, so every core scenario can show it broken. */
  kind: 'safety' | 'liveness';
  /** The catalogue version that brought it, 1 by default. A run of an older version is not held to it. */
  since?: number;
  /** The public report of a bug that broke the promise. */
  bug?: string;
  live?: LiveTraits;
  /** What a dialect must have for it to apply. A built-in one that says nothing is about OpenShift's protocol alone. */
  inDialects?: DialectNeed[];
  check(history: History): Outcome;
}

export function requirement(definition: Requirement): Requirement {
  if (!/^[a-z0-9-]+\/[a-z0-9-]+$/.test(definition.id))
    throw new Error(`the requirement id ${definition.id} is not of the form suite/name`);
  return definition;
}

export const suiteOf = (id: string): string => id.slice(0, id.indexOf('/'));

/** The reason names the witness: the work that the target was seen to do. */
export const pass = (reason: string): Outcome => ({ verdict: 'pass', reason });

export const inconclusive = (reason: string): Outcome => ({ verdict: 'inconclusive', reason });

export type Proof = Evidence | HistoryEvent | undefined;

export function fail(reason: string, ...proof: Proof[]): Outcome {
  const evidence = proof
    .filter((item) => item !== undefined)
    .map((item) => ('event' in item ? { event: item.event, note: item.note } : { event: item }));
  return { verdict: 'fail', reason, evidence };
}

/** Names the part of a promise that a failure is about, where its evidence alone would not tell it from another. */
export const inClause = (clause: string, outcome: Outcome): Outcome =>
  outcome.verdict === 'fail' ? { ...outcome, clause } : outcome;

/** Looks broken, but someone other than the target could have broken it. It is reported as inconclusive. */
export const doubtful = (reason: string, doubt: string): Outcome => ({ verdict: 'fail', reason, evidence: [], doubt });

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Judges each occasion on which a promise could have been broken. One that is inconclusive is excused, and is no
 * witness.
 */
export function forEvery<T>(
  noun: string,
  occasions: readonly T[],
  judge: (occasion: T) => Outcome | undefined,
): Outcome {
  let witnesses = 0;
  let excuse: Outcome | undefined;
  let doubt: Outcome | undefined;
  for (const occasion of occasions) {
    const outcome = judge(occasion);
    if (outcome?.verdict === 'fail' && !outcome.doubt) return outcome;
    if (outcome?.verdict === 'fail') doubt ??= outcome;
    else if (outcome?.verdict === 'inconclusive') excuse = outcome;
    else witnesses += 1;
  }
  if (doubt) return doubt;
  return witnesses > 0
    ? pass(`held for ${counted(witnesses, noun)}`)
    : (excuse ?? inconclusive(`there was no ${noun}`));
}

/** The first certain failure, else the first doubtful one, else the first that is inconclusive, else the first. */
export function allOf(first: Outcome, ...others: Outcome[]): Outcome {
  const outcomes = [first, ...others];
  return (
    outcomes.find((outcome) => outcome.verdict === 'fail' && !outcome.doubt) ??
    outcomes.find(({ verdict }) => verdict === 'fail') ??
    outcomes.find(({ verdict }) => verdict === 'inconclusive') ??
    first
  );
}

/** For a promise that is checked on the side, and needs no witness of its own. */
export function unlessBroken(outcome: Outcome): Outcome {
  return outcome.verdict === 'fail' ? outcome : pass('not broken');
}
