// The Deployment or DaemonSet that a role is taken from.
import type { V1Container, V1DeploymentSpec } from '@kubernetes/client-node';
import { z } from 'zod';
import type { ShippedObject, Workload } from '../../helpers/harness/shipped/shipment.js';
import { type SetupError, suggestion } from '../../helpers/system/setup-error.js';
import { keyIn, ofKind, partOf } from './manifests.js';

export type Complain = (field: string, message: string) => SetupError;

export interface FoundWorkload extends Workload {
  serviceAccount: string;
  replicas: number | undefined;
}

const words = z.array(z.string()).nullish();
const named = z.array(z.looseObject({ name: z.string() })).nullish();
const containerSchema = z.looseObject({
  name: z.string(),
  command: words,
  args: words,
  ports: z.array(z.object({})).nullish(),
  volumeMounts: named,
});
const workloadSchema = z.object({
  spec: z.object({
    template: z.object({ spec: z.object({ containers: z.array(containerSchema).min(1), volumes: named }) }),
  }),
});

export const workloadsIn = (manifests: ShippedObject[]): ShippedObject[] =>
  ofKind(manifests, 'Deployment', 'DaemonSet');

/** `KIND/NAME`, with the namespace between them where two would have that name. */
export function workloadName(manifest: ShippedObject, among: ShippedObject[]): string {
  const { kind, metadata } = manifest.object;
  const twins = among.filter(({ object }) => object.kind === kind && object.metadata.name === metadata.name);
  return `${kind}/${new Set(twins.map(keyIn)).size > 1 ? keyIn(manifest) : metadata.name}`;
}

export function specOf(manifest: ShippedObject): V1DeploymentSpec {
  partOf(manifest, workloadSchema);
  return manifest.object.spec as V1DeploymentSpec;
}

/** As kubectl chooses, but that kubebuilder's `manager` comes before a sidecar. */
export function mainContainer({ template }: V1DeploymentSpec): V1Container | undefined {
  const containers = template.spec?.containers ?? [];
  const marked = template.metadata?.annotations?.['kubectl.kubernetes.io/default-container'] ?? 'manager';
  return containers.find(({ name }) => name === marked) ?? containers[0];
}

export function findWorkload(
  manifests: ShippedObject[],
  wanted: string,
  containerName: string | undefined,
  complain: Complain,
): FoundWorkload {
  const all = workloadsIn(manifests);
  const manifest = all.findLast((one) =>
    [workloadName(one, all), `${one.object.kind}/${keyIn(one)}`].some(
      (name) => name.toLowerCase() === wanted.toLowerCase(),
    ),
  );
  if (!manifest)
    throw complain(
      'workload',
      `the manifests have no ${wanted}. ${suggestion(
        wanted,
        all.map((one) => workloadName(one, all)),
      )}`,
    );
  const spec = specOf(manifest);
  const {
    containers = [],
    serviceAccountName,
    serviceAccount,
    automountServiceAccountToken,
  } = spec.template.spec ?? {};
  const container =
    containerName === undefined ? mainContainer(spec) : containers.find(({ name }) => name === containerName);
  if (!container)
    throw complain(
      'container',
      `${wanted} has no container ${containerName}. ${suggestion(
        containerName ?? '',
        containers.map(({ name }) => name),
      )}`,
    );
  const { name, namespace = 'default' } = manifest.object.metadata;
  const account = `${namespace}/${serviceAccountName || serviceAccount || 'default'}`;
  const own = ofKind(manifests, 'ServiceAccount').findLast((one) => keyIn(one) === account)?.object;
  return {
    file: manifest.file,
    kind: manifest.object.kind ?? '',
    namespace,
    name,
    template: spec.template,
    container,
    mountsToken: automountServiceAccountToken ?? own?.automountServiceAccountToken !== false,
    issuedSecrets: [],
    serviceAccount: account,
    replicas: spec.replicas,
  };
}

/** Only these two of a container's: others, such as SYS_ADMIN, would undo the sandbox's read-only mounts. */
export function capabilitiesOf({ container: { securityContext, ports }, template }: Workload): string[] {
  const { privileged, capabilities: { add, drop } = {} } = {
    ...securityContext,
    capabilities: securityContext?.capabilities ?? undefined,
  };
  const has = (name: string): boolean =>
    Boolean(
      privileged || add?.includes(name) || !drop?.some((dropped) => [name, 'ALL'].includes(dropped.toUpperCase())),
    );
  const mountsHost = template.spec?.volumes?.some(({ hostPath }) => hostPath);
  return [
    ...(mountsHost && has('SYS_CHROOT') ? ['CAP_SYS_CHROOT'] : []),
    ...(ports?.some(({ containerPort }) => containerPort < 1024) ? ['CAP_NET_BIND_SERVICE'] : []),
  ];
}
