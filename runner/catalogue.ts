import { resolve } from 'node:path';
import type { OwnFacts } from '../helpers/history/own-facts.js';
import { SetupError } from '../helpers/system/setup-error.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';
import type { AnyScenario, LiveScenario, Scenario, Suite } from '../helpers/world/scenario.js';
import type { Workload } from '../helpers/world/workload.js';
import { builtInSuites } from '../suites/built-in.js';
import { guardedSuites } from '../suites/guards.js';
import { importSuite } from './own-suites/import-suite.js';
import { givesWayTo, misfit } from './own-suites/suite-fit.js';
import { assertIsSuite } from './own-suites/suite-shape.js';

/** All that a run can judge, and all that it can play: the built-in suites and the user's own. */
export interface Catalogue {
  /** The user's files, from which a worker loads the same catalogue. */
  files: string[];
  requirements: Requirement[];
  scenarios: Scenario[];
  liveScenarios: LiveScenario[];
  workloads: Workload[];
  facts: OwnFacts[];
  /** Built-in suites that gave way to one of the user's with the same name, if any. */
  replaced?: Suite[];
}

function catalogueOf(suites: readonly Suite[], files: string[]): Catalogue {
  return {
    files,
    requirements: suites.flatMap(({ requirements }) => requirements),
    scenarios: suites.flatMap(({ scenarios }) => scenarios),
    liveScenarios: suites.flatMap(({ liveScenarios = [] }) => liveScenarios),
    workloads: suites.flatMap(({ workload }) => workload ?? []),
    facts: suites.flatMap(({ facts = [] }) => facts),
  };
}

export const builtInCatalogue: Catalogue = catalogueOf(builtInSuites, []);

export async function loadCatalogue(files: string[] = []): Promise<Catalogue> {
  // A file that is named twice gives the same object, and counts once.
  const loaded = new Map<Suite, string>();
  for (const file of files) {
    const exported = await importSuite(file);
    assertIsSuite(exported, file);
    loaded.set(exported, file);
  }
  const own = [...loaded.keys()];
  const replaced = builtInSuites.filter((builtIn) => own.some((suite) => givesWayTo(builtIn, suite)));
  const kept = builtInSuites.filter((builtIn) => !replaced.includes(builtIn));
  for (const [suite, file] of loaded) {
    const problem = misfit(suite, [...kept, ...own]);
    if (problem) throw new SetupError(`${file}: ${problem}`);
  }
  const paths = files.map((file) => resolve(file));
  return { ...catalogueOf([...kept, ...guardedSuites(own)], paths), ...(replaced.length > 0 && { replaced }) };
}

export const judging = <S extends AnyScenario>(scenarios: readonly S[], id: string): S[] =>
  scenarios.filter(({ judges }) => judges.some((judged) => judged.id === id));
