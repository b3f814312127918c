// The package's entry point: what a suite outside this project may rely on. docs/suites.md describes it.
import { suggestion } from '../helpers/errors/setup-error.js';
import { type Scenario, scenario as buildScenario, type ScenarioDefinition } from '../helpers/scenario/scenario.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import { builtInSuites } from './catalogue.js';

export type { Fault } from '../helpers/faults/fault.js';
export type { HistoryEvent, Level, Role } from '../helpers/history/events.js';
export type { Facts, KindName, Snapshot } from '../helpers/history/facts.js';
export { type Change, type History, madeBy } from '../helpers/history/history.js';
export { acknowledgementOf, cordonOf, evictionOf, uncordonOf, writeTo } from '../helpers/scenario/faults.js';
export type { Scenario, ScenarioDefinition, Suite } from '../helpers/scenario/scenario.js';
export type { World } from '../helpers/scenario/world.js';
export { eventually } from '../helpers/verdicts/liveness.js';
export {
  fail,
  inconclusive,
  type Outcome,
  pass,
  type Requirement,
  requirement,
} from '../helpers/verdicts/requirement.js';
export { allOf, forEvery } from './guards.js';

export function scenario(title: string, definition: ScenarioDefinition): Scenario {
  // Plain JavaScript has no compiler to say so.
  if (typeof title !== 'string' || typeof definition?.judges?.[0]?.id !== 'string')
    throw new Error(
      'a scenario needs a title, and a requirement to judge: scenario(TITLE, { judges: [REQUIREMENT], run })',
    );
  return buildScenario(title, definition);
}

/** For a scenario of your own that judges one of nlc's requirements. */
export function builtInRequirement(id: string): Requirement {
  const all = builtInSuites.flatMap((suite) => suite.requirements);
  const found = all.find((known) => known.id === id);
  if (found) return found;
  const ids = all.map((known) => known.id);
  throw new Error(`${id} is not a built-in requirement. ${suggestion(id, ids)}`);
}
