import { connectToUserCluster } from '../../clusters/existing/connection.js';
import {
  assertHealthy,
  assertPermissions,
  assertRotatable,
  machineSetToClone,
} from '../../clusters/existing/preflight.js';
import { SetupError } from '../../helpers/errors/setup-error.js';
import { type Plan, plannedScenarios } from '../../helpers/history/saved-run.js';
import { KubeClient } from '../../helpers/kube/client.js';
import { secrets } from '../../helpers/kube/kinds.js';
import { privateKeySecret } from '../../helpers/kube/names.js';
import type { MachineSet } from '../../helpers/kube/objects.js';
import { privateKeyField, publicKeyOf, secretText } from '../../helpers/kube/ssh-keys.js';
import type { Connection } from '../../helpers/kube/transport.js';
import { Journal, journalKey } from '../../helpers/live/journal.js';
import { type LiveScenario } from '../../helpers/live/live-scenario.js';
import { type Survey, survey } from '../../helpers/live/survey.js';
import { plain, plainLines } from '../../reports/terminal/text.js';
import { requirements } from '../../suites/catalogue.js';
import { liveScenarios } from '../../suites/live/catalogue.js';
import type { RunOptions } from '../options.js';
import { assertRequired, selection } from '../plan.js';
import { liveEntry } from './choose-scenarios.js';
import { checkedPrivateKey, checkedProxyUrls, effectsOf } from './consent.js';
import { livePlan } from './live-plan.js';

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

/** All that can be decided by reading. It throws unless the user has consented to everything. */
export async function prepareLiveRun(options: RunOptions): Promise<LiveRun> {
  const isSelected = selection(options.only);
  const privateKey = checkedPrivateKey(options);
  const connection = await connectToUserCluster(options);
  const client = new KubeClient(connection);
  console.log(plain(`Context ${connection.context} at ${connection.server.origin}`));
  await assertPermissions(client, new Set([options.proxyUrl && 'proxy', privateKey && 'key']));
  if (await Journal.find(client))
    throw new SetupError(
      `The journal ${journalKey} shows that another run is under way, or was cut short. Wait for it, or run nlc restore.`,
    );
  const cluster = await survey(client);
  assertHealthy(cluster);
  const proxyUrls = checkedProxyUrls(options, cluster);
  const offered = new Set([...(proxyUrls.length > 0 ? ['proxy'] : []), ...(privateKey ? ['key'] : [])]);
  const again = ['--cluster', 'existing', '--context', connection.context];
  const plan = livePlan(
    cluster,
    (id) => liveEntry(id, isSelected(id), offered, cluster),
    again,
    options.level,
    options.only,
  );
  assertRequired(options.require ?? [], plan.requirements);
  const scenarios = liveScenarios.filter(({ id }) => plannedScenarios(plan).includes(id));
  if (scenarios.length === 0) {
    const reasons = new Set(
      requirements.filter(({ id }) => isSelected(id)).map(({ id }) => plan.requirements[id]?.skipped),
    );
    throw new SetupError(`Nothing that is selected can run on this cluster: ${[...reasons].join('; ')}.`);
  }
  if (scenarios.some(({ consent }) => consent === 'key')) {
    assertRotatable(cluster);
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

  const effects = effectsOf(scenarios, options, cluster, source);
  for (const { flag, lines } of effects)
    console.log(plainLines([`With ${flag}, nlc will:`, ...lines.map((line) => `  ${line}`)].join('\n')));
  const withheld = effects.filter(({ given }) => !given).map(({ flag }) => flag);
  if (withheld.length > 0) throw new SetupError(`Nothing was changed. To go ahead, add ${withheld.join(' ')}.`);
  return { connection, client, cluster, plan, scenarios, source, podImage, proxyUrls, privateKey };
}
