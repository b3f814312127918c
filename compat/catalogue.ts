// The catalogue as lists that grow. The runner takes its own as an argument, and never reads these.
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { Scenario, Suite } from '../helpers/world/scenario.js';
import type { Workload } from '../helpers/world/workload.js';
import { givesWayTo } from '../runner/own-suites/suite-fit.js';
import { builtInSuites } from '../suites/built-in.js';
import { guardedSuites } from '../suites/guards.js';

export const suites: Suite[] = [...builtInSuites];
export const requirements: Requirement[] = suites.flatMap((suite) => suite.requirements);
export const scenarios: Scenario[] = suites.flatMap((suite) => suite.scenarios);
export const workloads: Workload[] = suites.flatMap((suite) => suite.workload ?? []);

function remove<T>(list: T[], gone: (T | undefined)[]): void {
  list.splice(0, list.length, ...list.filter((item) => !gone.includes(item)));
}

export function extendCatalogue(own: readonly Suite[]): void {
  for (const suite of guardedSuites(own)) {
    for (const replaced of builtInSuites.filter((builtIn) => givesWayTo(builtIn, suite))) {
      remove(suites, [replaced]);
      remove(requirements, replaced.requirements);
      remove(scenarios, replaced.scenarios);
      remove(workloads, [replaced.workload]);
    }
    suites.push(suite);
    requirements.push(...suite.requirements);
    scenarios.push(...suite.scenarios);
  }
}
