// The catalogue as lists that grow. The runner takes its own as an argument, and never reads these.
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { Scenario, Suite } from '../helpers/world/scenario.js';
import type { Workload } from '../helpers/world/workload.js';
import { builtInSuites } from '../suites/built-in.js';
import { guardedSuites } from '../suites/guards.js';

export const suites: Suite[] = [...builtInSuites];
export const requirements: Requirement[] = suites.flatMap((suite) => suite.requirements);
export const scenarios: Scenario[] = suites.flatMap((suite) => suite.scenarios);
export const workloads: Workload[] = suites.flatMap((suite) => suite.workload ?? []);

export function extendCatalogue(own: readonly Suite[]): void {
  for (const suite of guardedSuites(own)) {
    suites.push(suite);
    requirements.push(...suite.requirements);
    scenarios.push(...suite.scenarios);
  }
}
