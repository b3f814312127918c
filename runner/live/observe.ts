// `nlc observe`
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { survey } from '../../clusters/existing/survey.js';
import { inferFromChanges } from '../../helpers/harness/live/attribution.js';
import { play } from '../../helpers/harness/play.js';
import type { Scope } from '../../helpers/harness/recorder.js';
import { Recording } from '../../helpers/harness/recording.js';
import { scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { untilAborted } from '../../helpers/system/abort.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { builtInCatalogue as catalogue } from '../catalogue.js';
import type { Control, RunResult } from '../listener.js';
import type { ObserveOptions } from '../options.js';
import { conclude } from '../results/conclude.js';
import { beginResults } from '../results/folder.js';
import { inLabOnly, liveHeader, livePlan, liveTiming } from './plan.js';
import { everyOne } from './scope.js';

const syncEveryMs = 60_000;
const pauseAfterTroubleMs = 2000;

/** The signal is its ordinary end. */
export async function observe(options: ObserveOptions, { signal, listener }: Control): Promise<RunResult> {
  const connection = await connectToUserCluster(options);
  const cluster = await survey(new KubeClient(connection));
  if (cluster.pools.length === 0)
    throw new SetupError(
      `The cluster of context ${connection.context} has no MachineConfigPools, so there is nothing to observe. Check --context.`,
    );
  const machines = cluster.machineSets.length > 0 && { Machine: everyOne, MachineSet: everyOne };
  const scope: Scope = {
    keeps: { Node: everyOne, Pod: everyOne, PodDisruptionBudget: everyOne, MachineConfigPool: everyOne, ...machines },
  };
  const selected = catalogue.requirements.filter(({ live }) => live?.observed);
  const judges = selected.filter(({ live }) => live?.observed === 'judged').map(({ id }) => id);
  const doubts = Object.fromEntries(selected.flatMap(({ id, live }) => (live?.doubt ? [[id, live.doubt]] : [])));

  const parts: string[] = [];
  const plan = livePlan(catalogue, {}, cluster, connection.context, ({ live }) =>
    live?.observed === 'judged' ? { scenarios: parts } : inLabOnly(live?.observed === 'watched'),
  );
  listener.planned?.(plan, 0);
  const folder = beginResults(options.out, plan);
  let over = false;
  const ending = Promise.race([untilAborted(signal), ...(options.for ? [sleep(options.for)] : [])]).then(() => {
    over = true;
    // The last look must not wait for a cluster that is down.
    connection.patienceMs = 0;
  });

  // A gap in a watch ends a history, since what was missed cannot be judged. The next one starts from a new list.
  while (!over) {
    const id = `observe/part-${parts.length + 1}`;
    parts.push(id);
    writePlan(folder, plan);
    const scenario = { id, title: `observation, part ${parts.length}`, level: 'core' as const, judges };
    const header = { ...liveHeader(scenario, plan, cluster, liveTiming(options)), doubts };
    const recording = new Recording({
      connection,
      folder: scenarioFolder(folder, id),
      header,
      scope,
      announce: () => undefined,
    });
    inferFromChanges(recording);
    const watch = async (): Promise<void> => {
      listener.note?.(`Observing context ${connection.context} (${id}). Press Ctrl-C to stop and judge.`);
      // Only what comes before a sync can be judged, should this process be killed.
      const syncing = setInterval(() => void recording.sync().catch(() => undefined), syncEveryMs);
      await Promise.race([ending, untilAborted(recording.stopped)]).finally(() => clearInterval(syncing));
    };
    const { history } = await play(recording, watch, selected, { onFailure: (failure) => listener.failed?.(failure) });
    await recording.shutDown();
    if (over) break;
    listener.warn?.(`${history.incomplete ?? 'the history ended'}. A new one starts.`);
    await Promise.race([ending, sleep(pauseAfterTroubleMs)]);
  }
  return conclude(folder, catalogue, { signal: new AbortController().signal, listener });
}
