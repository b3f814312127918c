// What the names of `--only` select.
import { SetupError, suggestion } from '../helpers/system/setup-error.js';
import { type Requirement, suiteOf } from '../helpers/verdicts/requirement.js';
import type { AnyScenario } from '../helpers/world/scenario.js';
import type { Catalogue } from './catalogue.js';

export const profileOf = ({ id, role }: Requirement): string => `${suiteOf(id)}:${role}`;

/** The suite and the profile of a requirement. */
export const groupsOf = (requirement: Requirement): string[] => [suiteOf(requirement.id), profileOf(requirement)];

const isCore = ({ judges }: AnyScenario): boolean => judges.some(({ level }) => level === 'core');

/** Each name adds to the others. */
export class Selection {
  /** Those that are named themselves. */
  readonly scenarios: AnyScenario[];
  private readonly whole: Set<string>;

  constructor(
    { requirements, scenarios, liveScenarios }: Catalogue,
    private readonly only: string[] | undefined,
  ) {
    const namesOf = (requirement: Requirement): string[] => [requirement.id, ...groupsOf(requirement)];
    const ofRequirements = new Set(requirements.flatMap(namesOf));
    // A name that a requirement has too means the requirement.
    const nameable = [...scenarios, ...liveScenarios].filter(({ id }) => !ofRequirements.has(id));
    const known = [...ofRequirements, ...nameable.map(({ id }) => id)];
    // The page gives a scenario by its title.
    const named = (name: string): AnyScenario[] =>
      nameable.filter(({ id, title }) => [id, title, `${suiteOf(id)}: ${title}`].includes(name));
    const unknown = only?.find((name) => !ofRequirements.has(name) && named(name).length === 0);
    if (unknown !== undefined)
      throw new SetupError(
        `Unknown requirement or suite ${unknown}. ${suggestion(unknown, known)} nlc list shows them all.`,
      );
    this.scenarios = (only ?? []).filter((name) => !ofRequirements.has(name)).flatMap(named);
    const isWhole = (requirement: Requirement): boolean =>
      namesOf(requirement).some((name) => only?.includes(name) ?? true);
    this.whole = new Set(requirements.filter(isWhole).map(({ id }) => id));
  }

  /** With all of its scenarios. */
  hasWhole(id: string): boolean {
    return this.whole.has(id);
  }

  has(id: string): boolean {
    return this.hasWhole(id) || this.scenarios.some(({ judges }) => judges.some((judged) => judged.id === id));
  }

  /** A named scenario can fail it, as it would in a whole run. */
  watches({ kind }: Requirement): boolean {
    return kind === 'safety' && this.scenarios.some(isCore);
  }

  /** It counts whatever its level: it is named, or a named scenario is there for extended requirements alone. */
  singlesOut(id: string): boolean {
    const isOnlyFor = (scenario: AnyScenario): boolean =>
      !isCore(scenario) && scenario.judges.some((judged) => judged.id === id);
    return this.only?.includes(id) === true || this.scenarios.some(isOnlyFor);
  }
}
