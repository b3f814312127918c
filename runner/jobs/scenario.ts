import type { Need, RoleSet, ScenarioEnv } from '../../helpers/harness/env.js';
import type { Harness } from '../../helpers/harness/harness.js';
import { type Listener, play, type ScenarioResult } from '../../helpers/harness/play.js';
import { startWatchdog } from '../../helpers/harness/watchdog.js';
import { type Header, newHeader, type Role, type Timing } from '../../helpers/history/events.js';
import { namesOf } from '../../helpers/history/own-facts.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';
import { headerEntry, type Scenario } from '../../helpers/world/scenario.js';
import { buildWorld } from '../../helpers/world/world.js';
import { harnessFor, type Session } from './instrument.js';

export interface LabListener extends Listener {
  /** The history is closed, and everything still runs until this resolves. */
  onJudged?(result: ScenarioResult): Promise<void>;
  /** Only under `nlc dev`. */
  session?: Session;
}

const nodesPerCap = 50;
// So that a run's scenarios together stay below etcd's quota of 2 GiB.
const mostInheritedBytes = 16 * 1024 * 1024;

function timingFor(roles: RoleSet, role: Role, needs: Need[]): Timing {
  const launches = Object.values(roles);
  const judged = roles[role];
  const limits = (judged?.setsProgress ? [judged] : launches).map(({ timing, recoveryMs }) =>
    needs.includes('api-faults') ? recoveryMs : timing.progressMs,
  );
  return { settleMs: Math.max(...launches.map(({ timing }) => timing.settleMs)), progressMs: Math.max(...limits) };
}

export function headerFor(
  scenario: Header['scenario'],
  role: Role,
  { roles, cluster, seed, nodes, facts, dialect, clockRate, failedFaster }: ScenarioEnv,
  needs: Need[] = [],
): Header {
  const launches = Object.entries(roles);
  const timing = timingFor(roles, role, needs);
  return newHeader(
    {
      scenario,
      seed,
      cluster: { kind: cluster.kind, version: cluster.version },
      roles: {
        ...(roles.controller && { daemon: { playedBy: 'harness' } }),
        ...Object.fromEntries(launches.map(([name, { playedBy, command }]) => [name, { playedBy, command }])),
      },
      timing,
      clockRate,
      failedFaster,
      facts: namesOf(facts),
      dialect: dialect?.stored,
    },
    nodes,
    Math.ceil(nodes / nodesPerCap),
  );
}

/** Plays a script on a clean cluster and writes its history. `clean` says whether the cluster can be used again. */
export async function playInLab(
  header: Header,
  script: (harness: Harness) => Promise<void>,
  env: ScenarioEnv,
  selected: Requirement[],
  listener: LabListener,
): Promise<ScenarioResult & { clean: boolean }> {
  const { harness, commentary } = await harnessFor(env, header, (goal) => listener.onWait?.(goal), listener.session);
  startWatchdog(harness);
  const result = await play(harness, () => script(harness), selected, listener);
  commentary?.end();
  await listener.onJudged?.(result);
  return { ...result, clean: (await harness.close()) && harness.requests.storedBytes < mostInheritedBytes };
}

export function runScenario(
  scenario: Scenario,
  env: ScenarioEnv,
  selected: Requirement[] = scenario.judges,
  listener: LabListener = {},
): Promise<ScenarioResult & { clean: boolean }> {
  const header = headerFor(headerEntry(scenario), scenario.role, env, scenario.needs);
  return playInLab(
    header,
    async (harness) => scenario.run(await buildWorld(harness, scenario.role)),
    env,
    selected,
    listener,
  );
}
