// `nlc observe`
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { accessTo, overview } from '../../clusters/existing/survey.js';
import { verifySharedVersions } from '../../clusters/prepare.js';
import { inferFromChanges } from '../../helpers/harness/live/attribution.js';
import { play } from '../../helpers/harness/play.js';
import type { Scope } from '../../helpers/harness/recorder.js';
import { Recording } from '../../helpers/harness/recording.js';
import type { KindName } from '../../helpers/history/facts.js';
import { scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { KubeClient } from '../../helpers/kube/client.js';
import type { Kind } from '../../helpers/kube/kinds.js';
import { recordedKinds } from '../../helpers/openshift/extract.js';
import { untilAborted } from '../../helpers/system/abort.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { remarkIn } from '../../helpers/verdicts/finding.js';
import { builtInCatalogue as catalogue } from '../catalogue.js';
import type { Control, RunListener, RunResult } from '../listener.js';
import type { ObserveOptions } from '../options.js';
import { conclude } from '../results/conclude.js';
import { beginResults } from '../results/folder.js';
import { inLabOnly, liveHeader, livePlan, liveTiming } from './plan.js';
import { observedScope } from './scope.js';
import { liveTarget, statedTarget } from './target.js';

const syncEveryMs = 60_000;
const pauseAfterTroubleMs = 2000;

const kindOf = (name: KindName): Kind => recordedKinds[name].kind;

/** It throws unless the account may watch all that the judged requirements read. */
async function readableScope(client: KubeClient, context: string, listener: RunListener): Promise<Scope> {
  for (const kind of (['MachineConfigPool', 'Node', 'Pod'] as const).map(kindOf)) {
    const access = await accessTo(client, kind);
    if (access === 'forbidden')
      throw new SetupError(`This account may not list and watch ${kind.plural}. Use one with the role cluster-reader.`);
    if (access === 'not served' || (kind.kind === 'MachineConfigPool' && (await client.list(kind)).items.length === 0))
      throw new SetupError(
        `The cluster of context ${context} has no MachineConfigPools, so there is nothing to observe. Check --context.`,
      );
  }
  const optional: KindName[] = [];
  for (const name of ['PodDisruptionBudget', 'Machine', 'MachineSet'] as const) {
    const access = await accessTo(client, kindOf(name));
    if (access === 'granted') optional.push(name);
    if (access === 'forbidden')
      listener.warn?.(`This account may not watch ${kindOf(name).plural}, so they are left out.`);
  }
  const scope = observedScope(optional);
  await verifySharedVersions(client, (Object.keys(scope.keeps) as KindName[]).map(kindOf));
  return scope;
}

/** Only what comes before a sync can be judged, should this process be killed. */
async function keepSynced(recording: Recording, listener: RunListener): Promise<void> {
  const { recorder, stopped } = recording;
  while (!stopped.aborted) {
    try {
      // A watch that has passed this version a minute later needs no list, which for pods is most of the traffic.
      const enough = await recorder.position();
      await sleep(syncEveryMs, undefined, { signal: stopped });
      await recording.sync(enough);
    } catch (error) {
      if (stopped.aborted) return;
      listener.warn?.(`The history has fallen behind the cluster: ${messageOf(error)}`);
      await sleep(syncEveryMs, undefined, { ref: false });
    }
  }
}

/** The signal is its ordinary end. */
export async function observe(options: ObserveOptions, { signal, listener }: Control): Promise<RunResult> {
  const stated = statedTarget(options.target, catalogue);
  const connection = await connectToUserCluster(options);
  const client = new KubeClient(connection);
  const scope = await readableScope(client, connection.context, listener);
  const cluster = await overview(client);
  const selected = catalogue.requirements.filter(({ live }) => live?.observed);
  const judges = selected.filter(({ live }) => live?.observed === 'judged').map(({ id }) => id);
  const doubts = Object.fromEntries(selected.flatMap(({ id, live }) => (live?.doubt ? [[id, live.doubt]] : [])));

  const parts: string[] = [];
  const plan = livePlan(
    catalogue,
    { target: options.target },
    liveTarget(cluster, stated),
    connection.context,
    ({ live }) => (live?.observed === 'judged' ? { scenarios: parts } : inLabOnly(live?.observed === 'watched')),
  );
  listener.planned?.(plan, 0);
  const folder = beginResults(options.out, plan);
  let over = false;
  const ending = Promise.race([untilAborted(signal), ...(options.for ? [sleep(options.for)] : [])]).then(() => {
    over = true;
    // The last look must not wait for a cluster that is down.
    connection.patienceMs = 0;
  });

  // A gap in the watch on Nodes ends a history, since what was missed cannot be judged. The next starts from a new list.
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
      void keepSynced(recording, listener);
      await Promise.race([ending, untilAborted(recording.stopped)]);
      recording.recorder.reconnect();
    };
    const { history } = await play(recording, watch, selected, { onFailure: (failure) => listener.failed?.(failure) });
    await recording.shutDown();
    for (const requirement of selected) {
      const remark = remarkIn(history, requirement);
      if (remark) listener.note?.(`Remark on ${requirement.id}: ${remark}`);
    }
    if (over) break;
    listener.warn?.(`${history.incomplete ?? 'the history ended'}. A new one starts.`);
    await Promise.race([ending, sleep(pauseAfterTroubleMs)]);
  }
  return conclude(folder, catalogue, { signal: new AbortController().signal, listener });
}
