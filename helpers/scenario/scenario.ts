import type { Header, Role } from '../history/events.js';
import { type Requirement, suiteOf } from '../verdicts/requirement.js';
import type { Need } from './stage.js';
import type { World } from './world.js';

export interface ScenarioDefinition {
  /** The first one decides the scenario's suite, and the role that it is about. */
  judges: [Requirement, ...Requirement[]];
  needs?: Need[];
  /** Started first, so that it does not keep the run waiting at the end. */
  slow?: boolean;
  /** Provokes, and never judges. */
  run(world: World): Promise<void>;
}

export interface Scenario extends ScenarioDefinition {
  id: string;
  title: string;
  role: Role;
}

export interface Suite {
  name: string;
  requirements: Requirement[];
  scenarios: Scenario[];
}

export function scenario(title: string, definition: ScenarioDefinition): Scenario {
  const [{ id, role }] = definition.judges;
  const slug = title
    .toLowerCase()
    .replaceAll("'", '')
    .match(/[a-z0-9]+/g)
    ?.join('-');
  return { ...definition, id: `${suiteOf(id)}/${slug}`, title, role };
}

export function headerEntry({
  id,
  title,
  judges,
}: {
  id: string;
  title: string;
  judges: Requirement[];
}): Header['scenario'] {
  const level = judges.some((requirement) => requirement.level === 'core') ? 'core' : 'extended';
  return { id, title, level, judges: judges.map((requirement) => requirement.id) };
}
