import { once } from 'node:events';
import type { Header, Role } from '../history/events.js';
import { History } from '../history/history.js';
import { connect } from '../kube/kubeconfig.js';
import { type Finding, findingIn } from '../verdicts/finding.js';
import type { Requirement } from '../verdicts/requirement.js';
import { judgeLive } from './live-judge.js';
import { Rig } from './rig.js';
import { headerEntry, type Scenario } from './scenario.js';
import type { Stage } from './stage.js';
import { buildWorld } from './world.js';

export interface ScenarioResult {
  history: History;
  findings: Finding[];
}

export interface Audience {
  /** Stops the scenario when it resolves. */
  notNeeded?: Promise<unknown>;
  onWait?(goal: string): void;
  onFailure?(finding: Finding): void;
  /** The history is closed, and everything still runs until this resolves. */
  onJudged?(result: ScenarioResult): Promise<void>;
}

const waitCapInProgressLimits = 30;
const nodesPerCap = 50;

export function headerFor(scenario: Header['scenario'], role: Role, { cast, cluster, seed, nodes }: Stage): Header {
  const players = Object.entries(cast);
  const slowest = (limit: 'settleMs' | 'progressMs'): number =>
    Math.max(...players.map(([, { timing }]) => timing[limit]));
  const judged = cast[role];
  const timing = {
    settleMs: slowest('settleMs'),
    progressMs: judged?.setsProgress ? judged.timing.progressMs : slowest('progressMs'),
  };
  return {
    format: 'nlc-history',
    version: 1,
    scenario,
    startedAt: new Date().toISOString(),
    seed,
    cluster: { kind: cluster.kind, version: cluster.version },
    roles: {
      ...(cast.controller && { daemon: { playedBy: 'harness' } }),
      ...Object.fromEntries(players.map(([name, { playedBy, command }]) => [name, { playedBy, command }])),
    },
    timing,
    limits: { nodes, waitCapMs: timing.progressMs * waitCapInProgressLimits * Math.ceil(nodes / nodesPerCap) },
  };
}

async function perform(scenario: Scenario, rig: Rig): Promise<void> {
  const { stopped, history } = rig;
  const story = rig
    .start()
    .then(async () => scenario.run(await buildWorld(rig, scenario.role)))
    .catch((error: unknown) => stopped.aborted || history.trouble(error));
  await Promise.race([story, once(stopped, 'abort')]);
  if (history.events.at(-1)?.type === 'trouble') return;
  const stoppedEarly = stopped.aborted ? String(stopped.reason) : undefined;
  await rig.sync().catch(history.trouble);
  history.record({ type: 'end', stoppedEarly });
  history.close();
}

/** Plays a scenario on a clean cluster and writes its history. `clean` says whether the cluster can be used again. */
export async function runScenario(
  scenario: Scenario,
  stage: Stage,
  selected: Requirement[] = scenario.judges,
  audience: Audience = {},
): Promise<ScenarioResult & { clean: boolean }> {
  const header = headerFor(headerEntry(scenario), scenario.role, stage);
  const rig = new Rig(stage, await connect(stage.cluster.kubeconfig), header, (goal) => audience.onWait?.(goal));
  const told = new Set<string>();
  const tell = (failure: Finding): void => {
    if (!told.has(failure.requirement)) audience.onFailure?.(failure);
    told.add(failure.requirement);
  };
  void audience.notNeeded?.then(() => rig.stop('the run no longer needed it'));
  rig.inBackground(judgeLive(rig, selected, tell));
  await perform(scenario, rig);

  const history = new History(header, rig.history.events);
  const findings = selected.flatMap((requirement) => findingIn(history, requirement) ?? []);
  findings.filter(({ verdict }) => verdict === 'fail').forEach(tell);
  await audience.onJudged?.({ history, findings });
  return { history, findings, clean: await rig.close() };
}
