// What a kubelet gives a container, for a role that is taken from what ships.
import { isAbsolute, join } from 'node:path';
import { hasStatus, type KubeClient } from '../../kube/client.js';
import { namespacedKind, pods } from '../../kube/kinds.js';
import type { Endpoint } from '../../kube/kubeconfig.js';
import type { Labels, Pod } from '../../kube/objects.js';
import type { Volume } from '../../sandbox/mounts.js';
import { handOver } from '../../sandbox/sandbox-user.js';
import type { Certificate } from '../../system/certificate.js';
import type { Launch } from '../../system/process-group.js';
import { messageOf, SetupError } from '../../system/setup-error.js';
import { containerEnv, expand } from './pod-env.js';
import { certificateFiles, type Entries, PodSources, type Reference } from './pod-sources.js';
import { containerVolumes, writeFiles } from './pod-volumes.js';
import { hostMount, type Shipment, type Workload } from './shipment.js';

export interface PodContext {
  client: KubeClient;
  /** Leads through the fault proxy. */
  endpoint: Endpoint;
  /** Tells this process from the role's others. */
  suffix: string;
  /** For a daemon. */
  node?: string;
  sandboxed: boolean;
  folder(): string;
  certificate(): Promise<Certificate>;
  onSecret(this: void, value: string): void;
}

export interface Contained {
  launch: Launch;
  volumes: Volume[];
  hostname?: string;
}

const accountFolder = '/var/run/secrets/kubernetes.io/serviceaccount';
const serviceAccounts = namespacedKind('v1', 'ServiceAccount');
const longestHostname = 63;

/** Some programs look their own pod up. No scheduler takes this one, so it runs nowhere and no drain meets it. */
async function createPod({ client, suffix }: PodContext, workload: Workload, account: string): Promise<Pod> {
  const { name, namespace, template } = workload;
  const serviceAccountName = account.startsWith(`${namespace}/`) ? account.slice(namespace.length + 1) : 'default';
  // Where a controller manager runs, it may not have made the default account of a new namespace yet.
  await client
    .create(serviceAccounts, { metadata: { name: serviceAccountName, namespace } })
    .catch((error: unknown) => {
      if (!hasStatus(error, 409)) throw error;
    });
  const { labels, annotations } = template.metadata ?? {};
  const unplaced = { nodeName: undefined, schedulerName: 'nlc.invalid', automountServiceAccountToken: false };
  return client.create(pods, {
    metadata: { name: `${name}-${suffix}`, namespace, labels, annotations },
    spec: { containers: [], ...template.spec, ...unplaced, serviceAccountName, serviceAccount: undefined },
  });
}

async function asPod(
  context: PodContext,
  role: Shipment,
  workload: Workload,
  launch: Launch,
  given: Labels,
): Promise<Contained> {
  const { endpoint, node = 'nlc-control-plane' } = context;
  const pod = await createPod(context, workload, role.serviceAccount ?? '');
  const container = pod.spec.containers.find(({ name }) => name === workload.container.name) ?? workload.container;
  const sources = new PodSources(context.client, pod, container, node, context.onSecret);
  const hostname = (pod.spec.hostNetwork ? node : pod.metadata.name).slice(-longestHostname);
  const env = await containerEnv(sources, { ...given, HOSTNAME: hostname }, launch.env);
  const secret = async (reference: Reference): Promise<Entries> => {
    const issued = workload.issuedSecrets.includes(reference.name ?? '');
    const entries = await sources.secret({ ...reference, optional: reference.optional ?? issued });
    return issued ? { ...entries, ...certificateFiles(await context.certificate()) } : entries;
  };
  const configMap = (reference: Reference): Promise<Entries> =>
    reference.name === 'kube-root-ca.crt'
      ? Promise.resolve({ 'ca.crt': Buffer.from(endpoint.ca) })
      : sources.configMap(reference);
  const supplies = { folder: context.folder(), env, token: endpoint.token, hasHost: context.node !== undefined };
  const volumes = await containerVolumes(sources, { ...supplies, secret, configMap });
  handOver(supplies.folder);
  return { launch: { ...launch, env, command: launch.command.map((word) => expand(word, env)) }, volumes, hostname };
}

function shown(context: PodContext, path: string, entries: Entries): Volume {
  const source = writeFiles(context.folder(), entries);
  handOver(source);
  return { path, source, readOnly: true };
}

function accountVolume(context: PodContext, { serviceAccount = 'default' }: Shipment): Volume {
  const { token, ca } = context.endpoint;
  const [namespace = ''] = serviceAccount.split('/');
  return shown(context, accountFolder, {
    token: Buffer.from(token),
    'ca.crt': Buffer.from(ca),
    namespace: Buffer.from(namespace),
  });
}

/** The launch with its in-cluster configuration, its certificate, and all that its workload asks for. */
export async function contain(context: PodContext, role: Shipment, launch: Launch): Promise<Contained> {
  const { image, workload, serviceAccount, servingCertificate } = role;
  const volumes: Volume[] = [];
  if (servingCertificate) {
    const files = certificateFiles(await context.certificate());
    if (isAbsolute(servingCertificate)) volumes.push(shown(context, servingCertificate, files));
    else writeFiles(join(launch.cwd, servingCertificate), files);
  }
  if (!context.sandboxed || !(image ?? workload ?? serviceAccount)) return { launch, volumes };
  if (workload?.mountsToken ?? true) volumes.push(accountVolume(context, role));
  const { hostname: KUBERNETES_SERVICE_HOST, port } = new URL(context.endpoint.server);
  const service = { KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT: port, KUBERNETES_SERVICE_PORT_HTTPS: port };
  const given = { HOME: launch.cwd, ...image?.env, ...service };
  if (!workload) {
    if (image && context.node) volumes.push({ path: hostMount, hostPath: '/', readOnly: false });
    // Replicas may take their name in an election from it.
    return { launch: { ...launch, env: { ...given, ...launch.env } }, volumes, hostname: image && context.suffix };
  }
  try {
    const pod = await asPod(context, role, workload, launch, given);
    return { ...pod, volumes: [...volumes, ...pod.volumes] };
  } catch (error) {
    throw new SetupError(`${workload.file}: the ${workload.kind} ${workload.name} cannot start: ${messageOf(error)}`);
  }
}
