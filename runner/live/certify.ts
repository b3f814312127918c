// `nlc run --cluster existing`. Its scenarios share one pool and one journal, so they play in turn, in this process.
import { existingCluster } from '../../clusters/existing/provider.js';
import { inferFromChanges } from '../../helpers/harness/live/attribution.js';
import type { Journal } from '../../helpers/harness/live/journal.js';
import { play } from '../../helpers/harness/play.js';
import { Recording } from '../../helpers/harness/recording.js';
import { namesOf } from '../../helpers/history/own-facts.js';
import { scenarioFolder } from '../../helpers/history/saved-run.js';
import { untilAborted } from '../../helpers/system/abort.js';
import { watchForDeadEnds } from '../../helpers/world/live/dead-ends.js';
import { LiveEgressProxy } from '../../helpers/world/live/egress-proxy.js';
import { OwnPool } from '../../helpers/world/live/own-pool.js';
import { Refusals } from '../../helpers/world/live/refusals.js';
import type { LiveWorld } from '../../helpers/world/live/world.js';
import { headerEntry, type LiveScenario } from '../../helpers/world/scenario.js';
import type { Catalogue } from '../catalogue.js';
import type { Control, RunResult } from '../listener.js';
import type { RunOptions } from '../options.js';
import { judgedIn } from '../plan.js';
import { conclude } from '../results/conclude.js';
import { beginResults } from '../results/folder.js';
import { liveHeader, liveTiming } from './plan.js';
import { type LiveRun, prepareLiveRun } from './prepare.js';
import { scopeOf } from './scope.js';

function worldOf(
  recording: Recording,
  journal: Journal,
  { cluster, source, podImage, proxyUrls, privateKey }: LiveRun,
  giveUp: (reason: string) => void,
): LiveWorld {
  const pool = new OwnPool(recording, { journal, source, podImage, giveUp });
  watchForDeadEnds(recording, pool.name, giveUp);
  return {
    recording,
    pool,
    refusals: new Refusals(recording, journal, pool.name, cluster.servesAdmissionPolicies),
    proxy: new LiveEgressProxy(recording, journal, pool),
    proxyUrls,
    privateKey,
    settle: () => recording.waits.settle(),
  };
}

export async function certify(options: RunOptions, catalogue: Catalogue, control: Control): Promise<RunResult> {
  const { signal, listener } = control;
  const live = await prepareLiveRun(options, catalogue, listener);
  const { connection, client, cluster, plan, scenarios } = live;
  const { facts } = catalogue;
  const timing = liveTiming(options);
  const selected = judgedIn(catalogue, plan);

  let deadEnd: string | undefined;
  const playOne = async (scenario: LiveScenario, folder: string, journal: Journal): Promise<void> => {
    const recording = new Recording({
      connection,
      folder: scenarioFolder(folder, scenario.id),
      header: { ...liveHeader(headerEntry(scenario), plan, cluster, timing), facts: namesOf(facts) },
      scope: scopeOf(scenario, journal.run),
      facts,
      announce: (goal) => listener.waiting?.(scenario.id, goal),
    });
    inferFromChanges(recording);
    const world = worldOf(recording, journal, live, (reason) => {
      deadEnd ??= reason;
      recording.stop(reason);
    });
    listener.started?.(scenario.id);
    const { findings } = await play(recording, () => scenario.run(world), selected, {
      notNeeded: untilAborted(signal),
      onFailure: (failure) => listener.failed?.(failure),
    });
    await recording.shutDown();
    await journal.quiet();
    listener.finished?.(scenario.id, findings);
  };

  listener.planned?.(plan, scenarios.length);
  const held = await existingCluster(client, timing, listener).start();
  let folder: string;
  let notUndone: string[];
  try {
    folder = beginResults(options.out, plan);
    for (const scenario of scenarios) {
      if (signal.aborted) break;
      await playOne(scenario, folder, held.journal);
      if (deadEnd) listener.warn?.(`The run ends here. ${deadEnd}`);
      if (deadEnd ?? (await held.tidy()).length > 0) break;
    }
  } finally {
    notUndone = await held.stop();
  }
  return conclude(folder, catalogue, control, notUndone);
}
