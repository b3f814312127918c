import { type Header, newHeader, type Role, type Timing } from '../history/events.js';
import { connect } from '../kube/kubeconfig.js';
import type { Requirement } from '../verdicts/requirement.js';
import { type Audience, play, type ScenarioResult } from './play.js';
import { Rig } from './rig.js';
import { headerEntry, type Scenario } from './scenario.js';
import type { Cast, Need, Stage } from './stage.js';
import { startWatchdog } from './watchdog.js';
import { buildWorld } from './world.js';

export interface LabAudience extends Audience {
  /** The history is closed, and everything still runs until this resolves. */
  onJudged?(result: ScenarioResult): Promise<void>;
}

const nodesPerCap = 50;
// So that a run's scenarios together stay below etcd's quota of 2 GiB.
const mostInheritedBytes = 16 * 1024 * 1024;

function timingFor(cast: Cast, role: Role, needs: Need[]): Timing {
  const players = Object.values(cast);
  const judged = cast[role];
  const limits = (judged?.setsProgress ? [judged] : players).map(({ timing, recoveryMs }) =>
    needs.includes('api-faults') ? recoveryMs : timing.progressMs,
  );
  return { settleMs: Math.max(...players.map(({ timing }) => timing.settleMs)), progressMs: Math.max(...limits) };
}

export function headerFor(
  scenario: Header['scenario'],
  role: Role,
  { cast, cluster, seed, nodes }: Stage,
  needs: Need[] = [],
): Header {
  const players = Object.entries(cast);
  const timing = timingFor(cast, role, needs);
  return newHeader(
    {
      scenario,
      seed,
      cluster: { kind: cluster.kind, version: cluster.version },
      roles: {
        ...(cast.controller && { daemon: { playedBy: 'harness' } }),
        ...Object.fromEntries(players.map(([name, { playedBy, command }]) => [name, { playedBy, command }])),
      },
      timing,
    },
    nodes,
    Math.ceil(nodes / nodesPerCap),
  );
}

/** Plays a story on a clean cluster and writes its history. `clean` says whether the cluster can be used again. */
export async function runStory(
  header: Header,
  story: (rig: Rig) => Promise<void>,
  stage: Stage,
  selected: Requirement[],
  audience: LabAudience,
): Promise<ScenarioResult & { clean: boolean }> {
  const rig = new Rig(stage, await connect(stage.cluster.kubeconfig), header, (goal) => audience.onWait?.(goal));
  startWatchdog(rig);
  const result = await play(rig, () => story(rig), selected, audience);
  await audience.onJudged?.(result);
  return { ...result, clean: (await rig.close()) && rig.requests.storedBytes < mostInheritedBytes };
}

export function runScenario(
  scenario: Scenario,
  stage: Stage,
  selected: Requirement[] = scenario.judges,
  audience: LabAudience = {},
): Promise<ScenarioResult & { clean: boolean }> {
  const header = headerFor(headerEntry(scenario), scenario.role, stage, scenario.needs);
  return runStory(header, async (rig) => scenario.run(await buildWorld(rig, scenario.role)), stage, selected, audience);
}
