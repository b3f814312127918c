import { suiteOf } from '../../helpers/verdicts/requirement.js';
import type { AnyScenario, Suite } from '../../helpers/world/scenario.js';
import { builtInSuites } from '../../suites/built-in.js';

/** A name that the first catalogue left free stays free for the user's suites. The reports then say whose suite ran. */
export const givesWayTo = (builtIn: Suite, own: Suite): boolean =>
  builtIn.name === own.name && builtIn.requirements.every(({ since = 1 }) => since > 1);

/** Why a user's suite cannot join the catalogue, if it cannot. `all` holds it too. */
export function misfit(suite: Suite, all: readonly Suite[]): string | undefined {
  const requirements = all.flatMap((other) => other.requirements);
  const scenariosOf = ({ scenarios, liveScenarios = [] }: Suite): AnyScenario[] => [...scenarios, ...liveScenarios];
  const scenarios = all.flatMap(scenariosOf);
  const facts = all.flatMap((other) => other.facts ?? []).map(({ name }) => ({ id: name }));
  const isTaken = (id: string, items: { id: string }[]): boolean => items.filter((item) => item.id === id).length > 1;

  // A built-in profile must mean the same in everyone's report.
  if (builtInSuites.some((builtIn) => builtIn.name === suite.name && !givesWayTo(builtIn, suite)))
    return `${suite.name} is the name of a built-in suite. Choose another.`;
  for (const { id } of suite.requirements) {
    if (suiteOf(id) !== suite.name) return `the id ${id} must start with the suite's name: ${suite.name}/`;
    if (isTaken(id, requirements)) return `two requirements have the id ${id}. Rename one.`;
  }
  for (const { name } of suite.facts ?? []) {
    if (suiteOf(name) !== suite.name)
      return `the name of the facts ${name} must start with the suite's: ${suite.name}/`;
    if (isTaken(name, facts)) return `two declarations of facts have the name ${name}. Rename one.`;
  }
  if (suite.workload && suite.workload.name !== suite.name)
    return `the workload's name must be the suite's: ${suite.name}`;
  const unlisted = Object.values(suite.workload?.owes ?? {})
    .flat()
    .find((owed) => !requirements.includes(owed));
  if (unlisted) return `the workload owes ${unlisted.id}, which no suite lists. Add it to requirements.`;
  for (const scenario of scenariosOf(suite)) {
    const { id, title, role, judges } = scenario;
    if (isTaken(id, scenarios)) return `two scenarios have the id ${id}. Give one another title.`;
    const unknown = judges.find((judged) => !requirements.includes(judged));
    if (unknown)
      return `the scenario "${title}" judges ${unknown.id}, which no suite lists. Add it to requirements, or take it from builtInRequirement(ID).`;
    const foreign = judges.find((judged) => judged.role !== role);
    // On a live cluster every role is there at once.
    if (foreign && suite.scenarios.includes(scenario))
      return `the scenario "${title}" is about the ${role}, but ${foreign.id} about the ${foreign.role}. Write a scenario for each role.`;
  }
  const idle = suite.requirements.find((requirement) => !scenarios.some(({ judges }) => judges.includes(requirement)));
  return idle && `no scenario judges ${idle.id}, so it could never pass. Name it in a scenario's judges.`;
}
