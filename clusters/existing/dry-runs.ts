// An access review knows only RBAC. A dry run also meets the cluster's schemas, quotas, webhooks and policies.
import { liveNamespace, runLabel } from '../../helpers/harness/live/journal.js';
import { Secrets } from '../../helpers/history/secrets.js';
import { ApiError, KubeClient } from '../../helpers/kube/client.js';
import * as kinds from '../../helpers/kube/kinds.js';
import { keyOf, type KubeObject } from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import { machineConfigs, machines, machineSets, pools, proxies } from '../../helpers/openshift/kinds.js';
import { machineAnnotation, privateKeySecret, proxyName } from '../../helpers/openshift/names.js';
import type { MachineSet } from '../../helpers/openshift/objects.js';
import { redactedUrl } from '../../helpers/openshift/proxy-facts.js';
import { guardPrivateKey } from '../../helpers/openshift/secret-facts.js';
import { privateKeyField } from '../../helpers/openshift/ssh-keys.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { configObject, fileSpec, poolObject } from '../../helpers/world/baseline.js';
import { clonedMachineSet } from '../../helpers/world/live/own-machine-set.js';
import * as own from '../../helpers/world/live/own-objects.js';
import { ownNodeCount } from '../../helpers/world/live/own-pool.js';
import { labelsOfOwnNode, machinesIn, nodesIn } from './source-set.js';
import type { Survey } from './survey.js';

/** What a run will change. What it will not is empty. */
export interface Intent {
  source: MachineSet | undefined;
  podImage: string;
  proxyUrls: string[];
  privateKey: string;
}

class DryRuns {
  readonly refusals: string[] = [];
  /** As long as the name of a run's pool. */
  readonly name = own.uniqueName('nlc');

  constructor(private readonly client: KubeClient) {}

  create<T extends KubeObject>(kind: kinds.Kind<T>, object: NoInfer<T>): Promise<T | undefined> {
    const metadata = { ...object.metadata, labels: { ...object.metadata.labels, [runLabel]: this.name } };
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object, metadata };
    return this.send(
      `create a ${kind.kind}`,
      'POST',
      `${kinds.collectionPath(kind, metadata.namespace)}?dryRun=All`,
      body,
    );
  }

  async patch(what: string, kind: kinds.Kind, key: string, patch: object): Promise<void> {
    await this.send(what, 'PATCH', `${kinds.objectPath(kind, key)}?dryRun=All`, patch);
  }

  send<T>(what: string, method: string, path: string, body?: object): Promise<T | undefined> {
    return this.client.send<T>(method, path, body).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      this.refusals.push(`${what}: ${error.message.replace(`${method} ${path}: `, '')}`);
      return undefined;
    });
  }
}

/** The run's own Nodes and Machines do not exist yet, so those of its source stand for them. */
async function tryOwnPool(dry: DryRuns, cluster: Survey, source: MachineSet, podImage: string): Promise<void> {
  const { name } = dry;
  const [[node], [machine]] = [nodesIn(cluster, source), machinesIn(cluster, source)];
  const set = clonedMachineSet(source, name);
  await dry.create(pools, poolObject(name));
  await dry.create(machineSets, { ...set, spec: { ...set.spec, replicas: ownNodeCount + 1 } });
  await dry.create(machineConfigs, configObject(`99-${name}`, name, fileSpec(`/etc/nlc/${name}`, name)));
  await dry.create(kinds.budgets, own.ownBudget(name, { app: name }, ownNodeCount));
  const pod = await dry.create(kinds.pods, own.ownPod(name, { app: name }, node?.metadata.name ?? name, podImage));
  // A cluster can give every pod a node selector, and a kubelet rejects a pod that does not select its node.
  const matchLabels = pod?.spec.nodeSelector;
  if (node && matchLabels && !selects({ matchLabels }, labelsOfOwnNode(source, node)))
    dry.refusals.push(
      `run a Pod on a node of its own: pods in ${liveNamespace} get the node selector ${JSON.stringify(matchLabels)}`,
    );
  if (node) {
    const patch = { metadata: { annotations: { [own.refusalAnnotation]: 'cordon' } }, spec: { unschedulable: true } };
    await dry.patch('annotate and cordon a Node', kinds.nodes, node.metadata.name, patch);
  }
  if (machine) {
    const annotations = { [machineAnnotation.delete]: 'true', [machineAnnotation.excludeDraining]: '' };
    await dry.patch('annotate a Machine', machines, keyOf(machine), { metadata: { annotations } });
  }
  if (!cluster.servesAdmissionPolicies) return;
  await dry.create(kinds.admissionPolicies, own.refusalPolicy(name, name, name, 'cordon'));
  await dry.create(kinds.admissionBindings, own.refusalBinding(name));
  await dry.send("read the API server's count of refusals", 'GET', '/metrics');
}

async function tryProxy(dry: DryRuns, cluster: Survey, urls: string[]): Promise<void> {
  await dry.create(kinds.secrets, {
    metadata: { name: dry.name, namespace: liveNamespace },
    stringData: { proxy: '{}' },
  });
  for (const { metadata } of cluster.pools)
    await dry.patch(`pause pool ${metadata.name}`, pools, metadata.name, { spec: { paused: true } });
  for (const url of urls)
    await dry.patch('change the proxy', proxies, proxyName, { spec: { httpProxy: url, httpsProxy: url } });
}

/** Throws unless the cluster would accept each kind of change that the run makes. Nothing is stored. */
export async function assertAccepted({ connection }: KubeClient, cluster: Survey, intent: Intent): Promise<void> {
  const { source, podImage, proxyUrls, privateKey } = intent;
  // A webhook that is down answers 500, which must not be waited out like an outage.
  const dry = new DryRuns(new KubeClient({ ...connection, patienceMs: 0 }));
  const metadata = { name: dry.name, namespace: liveNamespace };
  await dry.create(kinds.leases, { metadata });
  await dry.create(kinds.configMaps, { metadata, data: { journal: '{}' } });
  if (source) await tryOwnPool(dry, cluster, source, podImage);
  if (proxyUrls.length > 0) await tryProxy(dry, cluster, proxyUrls);
  if (privateKey)
    await dry.patch('replace the Windows key', kinds.secrets, privateKeySecret, {
      stringData: { [privateKeyField]: privateKey },
    });
  if (dry.refusals.length === 0) return;

  // A refusal may quote what it refuses.
  const secrets = new Secrets();
  for (const url of [...proxyUrls, cluster.proxy?.spec.httpProxy, cluster.proxy?.spec.httpsProxy])
    redactedUrl(url ?? '', secrets);
  guardPrivateKey(privateKey, secrets);
  const lines = [...new Set(dry.refusals)].map((refusal) => `  ${secrets.scrub(refusal)}`);
  throw new SetupError(
    [
      'Dry runs show that this cluster would not let nlc:',
      ...lines,
      'Nothing was changed. Allow that, or use nlc observe.',
    ].join('\n'),
  );
}
