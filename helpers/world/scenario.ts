import type { Need } from '../harness/env.js';
import type { DialectNeed } from '../history/dialect.js';
import type { Header, Role } from '../history/events.js';
import type { OwnFacts } from '../history/own-facts.js';
import { type Consent, type Requirement, suiteOf } from '../verdicts/requirement.js';
import type { LiveWorld } from './live/world.js';
import type { Workload } from './workload.js';
import type { World } from './world.js';

/** `W` is what it is handed: a simulated cluster in the lab, or the journalled part of a live one. */
export interface ScenarioDefinition<W = World> {
  /** Made from the title by default. */
  id?: string;
  /** The first one decides the scenario's suite, and the role that it is about. */
  judges: [Requirement, ...Requirement[]];
  needs?: Need[];
  /** It is not played for a dialect that lacks one of these. */
  inDialects?: DialectNeed[];
  /** Started first, so that it does not keep the run waiting at the end. */
  slow?: boolean;
  /** On a live cluster, it reaches beyond the run's own pool. */
  consent?: Consent;
  /** On a live cluster scenarios share their machines, so one must see them come and one must see them go. */
  turn?: 'first' | 'last';
  /** Provokes, and never judges. */
  run(world: W): Promise<void>;
}

export interface Scenario<W = World> extends ScenarioDefinition<W> {
  id: string;
  title: string;
  role: Role;
}

export type LiveScenario = Scenario<LiveWorld>;

/** All of a scenario that planning needs. */
export type AnyScenario = Scenario<never>;

export interface Suite {
  name: string;
  requirements: Requirement[];
  scenarios: Scenario[];
  /** Those that are safe on a live cluster, and run only there. */
  liveScenarios?: LiveScenario[];
  /** What `nlc explore` disturbs. */
  workload?: Workload;
  /** What histories keep for it, beyond the built-in facts. */
  facts?: OwnFacts[];
}

export function scenario<W = World>(title: string, definition: ScenarioDefinition<W>): Scenario<W> {
  // Plain JavaScript has no compiler to say so.
  if (typeof title !== 'string' || typeof definition?.judges?.[0]?.id !== 'string')
    throw new Error(
      'a scenario needs a title, and a requirement to judge: scenario(TITLE, { judges: [REQUIREMENT], run })',
    );
  const [{ id, role }] = definition.judges;
  const slug = title
    .toLowerCase()
    .replaceAll("'", '')
    .match(/[a-z0-9]+/g)
    ?.join('-');
  return { ...definition, id: definition.id ?? `${suiteOf(id)}/${slug}`, title, role };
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
