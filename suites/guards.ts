// A user's checker may be plain JavaScript. A slip in it must not become a pass, nor change another verdict.
import { inspect } from 'node:util';
import type { History } from '../helpers/history/history.js';
import * as unguarded from '../helpers/verdicts/requirement.js';
import type { Outcome, Requirement } from '../helpers/verdicts/requirement.js';
import type { AnyScenario, Suite } from '../helpers/world/scenario.js';

function asOutcome(value: unknown, source: string): Outcome {
  const { verdict, reason, evidence } = (value ?? {}) as Record<string, unknown>;
  const known = verdict === 'pass' || verdict === 'inconclusive' || (verdict === 'fail' && Array.isArray(evidence));
  if (known && typeof reason === 'string') return value as Outcome;
  // Its rejection would otherwise end the process.
  if (value instanceof Promise) value.catch(() => undefined);
  const shown = value instanceof Promise ? 'a promise' : inspect(value, { depth: 0, breakLength: Infinity });
  throw new Error(`${source} gave ${shown}, and not pass(REASON), fail(REASON) or inconclusive(REASON)`);
}

/** Judges each occasion. Undefined means that the promise held, and one that is inconclusive is no witness. */
export function forEvery<T>(
  noun: string,
  occasions: readonly T[],
  judge: (occasion: T) => Outcome | undefined,
): Outcome {
  return unguarded.forEvery(noun, occasions, (occasion) => {
    const outcome = judge(occasion);
    return outcome === undefined ? undefined : asOutcome(outcome, "forEvery's function");
  });
}

/** The first failure, else the first that is inconclusive, else the first. */
export function allOf(first: Outcome, ...others: Outcome[]): Outcome {
  for (const outcome of [first, ...others]) asOutcome(outcome, 'an argument of allOf');
  return unguarded.allOf(first, ...others);
}

function freezeLists(value: unknown): void {
  if (Array.isArray(value)) Object.freeze(value);
  else if (value instanceof Map) value.forEach(freezeLists);
}

/** A checker that throws is inconclusive. */
export function guarded(requirement: Requirement): Requirement {
  const check = (history: History): Outcome => {
    // All checkers read one history, which a sort() or a pop() would change for the others.
    Object.values(history).forEach(freezeLists);
    return asOutcome(requirement.check(history), 'check');
  };
  return { ...requirement, check };
}

/** The same suites, with each of their own requirements guarded wherever they name it. */
export function guardedSuites(suites: readonly Suite[]): Suite[] {
  const guards = new Map(suites.flatMap(({ requirements }) => requirements).map((own) => [own, guarded(own)]));
  const listed = (requirement: Requirement): Requirement => guards.get(requirement) ?? requirement;
  const judging = <S extends AnyScenario>(scenario: S): S => ({ ...scenario, judges: scenario.judges.map(listed) });
  return suites.map(({ requirements, scenarios, liveScenarios, workload, ...rest }) => ({
    ...rest,
    requirements: requirements.map(listed),
    scenarios: scenarios.map(judging),
    liveScenarios: liveScenarios?.map(judging),
    workload: workload && {
      ...workload,
      owes: Object.fromEntries(Object.entries(workload.owes).map(([role, owed]) => [role, owed.map(listed)])),
    },
  }));
}
