import { connectToUserCluster } from '../../clusters/existing/connection.js';
import { assertAccepted } from '../../clusters/existing/dry-runs.js';
import {
  assertHealthy,
  assertPermissions,
  assertRotatable,
  assertSupported,
} from '../../clusters/existing/preflight.js';
import { machineSetToClone } from '../../clusters/existing/source-set.js';
import { survey, type Survey } from '../../clusters/existing/survey.js';
import { verifySharedVersions } from '../../clusters/prepare.js';
import { Journal, journalKey } from '../../helpers/harness/live/journal.js';
import type { KindName } from '../../helpers/history/facts.js';
import type { Plan } from '../../helpers/history/saved-run.js';
import { hasStatus, KubeClient } from '../../helpers/kube/client.js';
import { secrets } from '../../helpers/kube/kinds.js';
import type { Connection } from '../../helpers/kube/transport.js';
import { recordedKinds } from '../../helpers/openshift/extract.js';
import { privateKeySecret } from '../../helpers/openshift/names.js';
import type { MachineSet } from '../../helpers/openshift/objects.js';
import { privateKeyField, publicKeyOf, secretText } from '../../helpers/openshift/ssh-keys.js';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import type { Consent } from '../../helpers/verdicts/requirement.js';
import type { LiveScenario } from '../../helpers/world/scenario.js';
import type { Catalogue } from '../catalogue.js';
import type { RunListener } from '../listener.js';
import type { RunOptions } from '../options.js';
import { selection } from '../plan.js';
import { checkedPrivateKey, checkedProxyUrls, effectsOf } from './consent.js';
import { liveEntry, livePlan, liveScenariosToRun } from './plan.js';
import { scopeOf } from './scope.js';
import { liveTarget, statedTarget } from './target.js';

export interface LiveRun {
  connection: Connection;
  client: KubeClient;
  cluster: Survey;
  plan: Plan;
  scenarios: LiveScenario[];
  source: MachineSet | undefined;
  podImage: string;
  proxyUrls: string[];
  privateKey: string;
}

/** All that can be decided with no change. It throws unless the user and the cluster accept everything. */
export async function prepareLiveRun(
  options: RunOptions,
  catalogue: Catalogue,
  listener: RunListener,
): Promise<LiveRun> {
  selection(catalogue, options.only);
  const stated = statedTarget(options.target, catalogue);
  const privateKey = checkedPrivateKey(options);
  const connection = await connectToUserCluster(options);
  const client = new KubeClient(connection);
  listener.note?.(`Context ${connection.context} at ${connection.server.origin}`);
  await assertPermissions(client, new Set([options.proxyUrl && 'proxy', privateKey && 'key']));
  if (await Journal.find(client))
    throw new SetupError(
      `The journal ${journalKey} shows that another run is under way, or was cut short. Wait for it, or run nlc restore.`,
    );
  const cluster = await survey(client);
  assertHealthy(cluster);
  assertSupported(cluster);
  const proxyUrls = checkedProxyUrls(options, cluster);
  const offered = new Set<Consent>();
  if (proxyUrls.length > 0) offered.add('proxy');
  if (privateKey) offered.add('key');
  const plan = livePlan(catalogue, options, liveTarget(cluster, stated), connection.context, (requirement) =>
    liveEntry(catalogue, requirement, offered, cluster),
  );
  const scenarios = liveScenariosToRun(catalogue, plan);
  const asks = (wanted: Consent): boolean => scenarios.some(({ consent }) => consent === wanted);
  if (asks('key')) {
    assertRotatable(cluster, options);
    const present = publicKeyOf(secretText(await client.get(secrets, privateKeySecret), privateKeyField));
    if (present === publicKeyOf(privateKey))
      throw new SetupError('--rotate-key is the key that the cluster has already. Give a new one.');
  }
  const source = scenarios.some(({ consent }) => consent !== 'key')
    ? machineSetToClone(cluster, options.machineSet)
    : undefined;
  const podImage = options.podImage ?? cluster.daemonImage ?? '';
  if (source && !podImage)
    throw new SetupError(
      "The daemon's DaemonSet names no image for the test's pods. Give --pod-image, one that has sleep.",
    );
  const recorded = new Set(scenarios.flatMap((scenario) => Object.keys(scopeOf(scenario, '').keeps) as KindName[]));
  await verifySharedVersions(client, [
    ...[...recorded].map((name) => recordedKinds[name].kind),
    ...catalogue.facts,
  ]).catch((error: unknown) => {
    if (!hasStatus(error, 403, 404)) throw error;
    throw new SetupError(`The run could not watch all that it records: ${messageOf(error)}. Nothing was changed.`);
  });

  const effects = effectsOf(scenarios, options, cluster, source);
  listener.asksConsent?.(effects);
  const withheld = effects.filter(({ given }) => !given).map(({ flag }) => flag);
  if (withheld.length > 0) throw new SetupError(`Nothing was changed. To go ahead, add ${withheld.join(' ')}.`);
  await assertAccepted(client, cluster, {
    source,
    podImage,
    proxyUrls: asks('proxy') ? proxyUrls : [],
    privateKey: asks('key') ? privateKey : '',
  });
  return { connection, client, cluster, plan, scenarios, source, podImage, proxyUrls, privateKey };
}
