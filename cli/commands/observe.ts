import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { SetupError } from '../../helpers/errors/setup-error.js';
import type { Scope } from '../../helpers/history/recorder.js';
import { needsLab, type Plan, scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { inferFromChanges } from '../../helpers/live/attribution.js';
import { everyOne } from '../../helpers/live/live-scenario.js';
import { survey } from '../../helpers/live/survey.js';
import { Instruments } from '../../helpers/scenario/instruments.js';
import { play } from '../../helpers/scenario/play.js';
import { failureStory } from '../../reports/terminal/failure.js';
import { plain } from '../../reports/terminal/text.js';
import { requirements } from '../../suites/catalogue.js';
import { observed, watchedByObserve } from '../../suites/live/catalogue.js';
import { conclude } from '../conclude.js';
import { explainFullDisk } from '../full-disk.js';
import { interruption } from '../interruption.js';
import { liveHeader, livePlan, liveTiming } from '../live/live-plan.js';
import type { ObserveOptions } from '../options.js';
import { prepareOutFolder } from '../out-folder.js';

const syncEveryMs = 60_000;
const pauseAfterTroubleMs = 2000;

export async function observe(options: ObserveOptions): Promise<number> {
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
  const selected = requirements.filter(({ id }) => observed.includes(id) || id in watchedByObserve);
  const doubts = Object.fromEntries(
    Object.entries(watchedByObserve).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );

  const parts: string[] = [];
  const entry = (id: string): Plan['requirements'][string] =>
    observed.includes(id)
      ? { scenarios: parts }
      : { scenarios: [], skipped: needsLab, watched: id in watchedByObserve };
  const plan = livePlan(cluster, entry, ['--cluster', 'existing', '--context', connection.context]);
  const folder = prepareOutFolder(options.out);
  let over = false;
  const ending = Promise.race([interruption(() => undefined), ...(options.for ? [sleep(options.for)] : [])]).then(
    () => {
      over = true;
      // The last look must not wait for a cluster that is down.
      connection.patienceMs = 0;
    },
  );

  // A gap in a watch ends a history, since what was missed cannot be judged. The next one starts from a new list.
  while (!over) {
    const id = `observe/part-${parts.length + 1}`;
    parts.push(id);
    writePlan(folder, plan);
    const scenario = { id, title: `observation, part ${parts.length}`, level: 'core' as const, judges: observed };
    const header = { ...liveHeader(scenario, plan, cluster, liveTiming(options)), doubts };
    const instruments = new Instruments({
      connection,
      folder: scenarioFolder(folder, id),
      header,
      scope,
      announce: () => undefined,
    });
    inferFromChanges(instruments);
    const watch = async (): Promise<void> => {
      console.log(plain(`Observing context ${connection.context} (${id}). Press Ctrl-C to stop and judge.`));
      // Only what comes before a sync can be judged, should this process be killed.
      const syncing = setInterval(() => void instruments.sync().catch(() => undefined), syncEveryMs);
      await Promise.race([ending, once(instruments.stopped, 'abort')]).finally(() => clearInterval(syncing));
    };
    const { history } = await play(instruments, watch, selected, {
      onFailure: (finding) => console.log(`\n${failureStory(finding, plan.again)}\n`),
    });
    await instruments.shutDown();
    if (over) break;
    console.error(plain(`warning: ${history.incomplete ?? 'the history ended'}. A new one starts.`));
    await Promise.race([ending, sleep(pauseAfterTroubleMs)]);
  }
  return conclude(folder).catch(explainFullDisk(folder));
}
