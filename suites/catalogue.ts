import type { Scenario, Suite } from '../helpers/scenario/scenario.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import { drain } from './drain/suite.js';
import { guarded } from './guards.js';
import { proxy } from './proxy/suite.js';
import { scale } from './scale/suite.js';
import { windows } from './windows/suite.js';

export const builtInSuites: readonly Suite[] = [drain, scale, proxy, windows];

// These three grow by the user's own suites, before a command starts.
export const suites: Suite[] = [...builtInSuites];
export const requirements: Requirement[] = suites.flatMap((suite) => suite.requirements);
export const scenarios: Scenario[] = suites.flatMap((suite) => suite.scenarios);

export function extendCatalogue(own: readonly Suite[]): void {
  requirements.push(...own.flatMap((suite) => suite.requirements).map(guarded));
  const listed = (requirement: Requirement): Requirement =>
    requirements.find(({ id }) => id === requirement.id) ?? requirement;
  for (const suite of own) {
    const added = suite.scenarios.map((scenario): Scenario => {
      const [first, ...others] = scenario.judges;
      return { ...scenario, judges: [listed(first), ...others.map(listed)] };
    });
    scenarios.push(...added);
    suites.push({ name: suite.name, requirements: suite.requirements.map(listed), scenarios: added });
  }
}
