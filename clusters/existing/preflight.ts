import { liveNamespace } from '../../helpers/harness/live/journal.js';
import type { KubeClient } from '../../helpers/kube/client.js';
import { AuthorizationV1Api } from '../../helpers/kube/client-node.js';
import * as kinds from '../../helpers/kube/kinds.js';
import { isTrue } from '../../helpers/kube/objects.js';
import { typedClient } from '../../helpers/kube/typed.js';
import * as openshiftKinds from '../../helpers/openshift/kinds.js';
import {
  machineNamespace,
  operatorNamespace,
  userDataSecret,
  windowsAnnotation,
  windowsNamespace,
} from '../../helpers/openshift/names.js';
import type { Machine } from '../../helpers/openshift/objects.js';
import { platformOf, userDataOf } from '../../helpers/openshift/provider-spec.js';
import { nameOf } from '../../helpers/openshift/windows.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import type { Survey } from './survey.js';

export { machineSetToClone } from './source-set.js';

type Permission = [kind: kinds.Kind, verbs: string[], namespace?: string];

const reading = ['get', 'list', 'watch'];
const owning = ['get', 'create', 'patch', 'update', 'delete'];

function permissionsFor(consents: Set<string | undefined>): Permission[] {
  const watched = [
    kinds.nodes,
    kinds.pods,
    kinds.budgets,
    openshiftKinds.pools,
    openshiftKinds.machineConfigs,
    openshiftKinds.machines,
    openshiftKinds.machineSets,
  ];
  return [
    ...watched.map((kind): Permission => [kind, reading]),
    ...[openshiftKinds.pools, openshiftKinds.machineConfigs, kinds.admissionPolicies, kinds.admissionBindings].map(
      (kind): Permission => [kind, owning],
    ),
    ...[kinds.pods, kinds.budgets, kinds.configMaps, kinds.secrets, kinds.leases].map((kind): Permission => [
      kind,
      owning,
      liveNamespace,
    ]),
    [kinds.nodes, ['patch', 'update']],
    [openshiftKinds.machineSets, owning, machineNamespace],
    [openshiftKinds.machines, ['patch'], machineNamespace],
    [{ ...kinds.pods, plural: 'pods/log' }, ['get'], operatorNamespace],
    ...(consents.has('proxy')
      ? ([
          [openshiftKinds.proxies, ['patch', 'update', ...reading]],
          [openshiftKinds.controllerConfigs, reading],
          [openshiftKinds.clusterOperators, reading],
          [kinds.daemonSets, reading],
        ] as Permission[])
      : []),
    ...(consents.has('key')
      ? ([
          [kinds.secrets, reading],
          [kinds.secrets, ['patch'], windowsNamespace],
        ] as Permission[])
      : []),
  ];
}

export async function assertPermissions(client: KubeClient, consents: Set<string | undefined>): Promise<void> {
  const reviews = typedClient(client.connection, AuthorizationV1Api);
  const lacking = new Set<string>();
  for (const [{ apiVersion, plural }, verbs, namespace] of permissionsFor(consents)) {
    const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
    const [resource, subresource] = plural.split('/');
    const review = async (verb: string): Promise<string[]> => {
      const spec = { resourceAttributes: { group, resource, subresource, verb, namespace } };
      return (await reviews.createSelfSubjectAccessReview({ body: { spec } })).status?.allowed ? [] : [verb];
    };
    for (const verb of (await Promise.all(verbs.map(review))).flat()) lacking.add(`${verb} ${plural}`);
  }
  if (lacking.size > 0)
    throw new SetupError(`This account may not ${[...lacking].join(', ')}. Use a cluster administrator's.`);
}

// Before 4.13 an eviction cannot be told from a deletion, and 4.14 is the first release whose source was compared.
const oldestMinor = 27;

export function assertSupported({ kubernetesVersion }: Survey): void {
  const minor = Number(/^v1\.(\d+)/.exec(kubernetesVersion)?.[1]);
  if (minor < oldestMinor)
    throw new SetupError(
      `This cluster runs Kubernetes ${kubernetesVersion}, and a live run needs 1.${oldestMinor} (OpenShift 4.14) or later. Nothing was changed. Judge that version in the lab.`,
    );
}

export function assertHealthy({ clusterVersion, operator, pools }: Survey): void {
  const refuse = (why: string): never => {
    throw new SetupError(`${why} Nothing was changed.`);
  };
  if (!clusterVersion || pools.length === 0)
    refuse(
      'This cluster has no ClusterVersion or no MachineConfigPools, so there is nothing to certify. Check --context.',
    );
  if (isTrue(clusterVersion, 'Progressing'))
    refuse('The cluster is being upgraded. Wait until it is done, or watch it with nlc observe.');
  if (operator && (!isTrue(operator, 'Available') || isTrue(operator, 'Degraded')))
    refuse('The ClusterOperator machine-config is not healthy. Repair it first.');
  const unwell = pools.find((pool) => !isTrue(pool, 'Updated') || isTrue(pool, 'Degraded'));
  if (unwell) refuse(`Pool ${unwell.metadata.name} is not Updated, or is Degraded. Wait for it, or repair it first.`);
}

/** Where an instance is known to take its key from the user data. On vSphere the key is part of the VM template. */
const keyInUserData = ['AWS', 'Azure', 'GCP'];

/** Why a replacement might boot with the old key. The operator would then delete it, and the next, without end. */
function whyOldKeyMayStay({ spec }: Pick<Machine, 'spec'>): string | undefined {
  const [platform, userData = nameOf(userDataSecret)] = [platformOf(spec), userDataOf(spec)];
  if (platform && !keyInUserData.includes(platform))
    return `on ${platform} a new Machine may get its key from its image`;
  return userData === nameOf(userDataSecret) ? undefined : `a new Machine boots with the Secret ${userData}`;
}

export function assertRotatable(
  { windowsMachines, machineSets, ownWindowsHosts, nodes }: Survey,
  { templateHasKey = false } = {},
): void {
  const refuse = (why: string): never => {
    throw new SetupError(`The key is not rotated: ${why} Leave --rotate-key out to judge the rest.`);
  };
  const isHealthy = ({ metadata, status }: Machine): boolean => {
    const node = nodes.find((candidate) => candidate.metadata.name === status?.nodeRef?.name);
    return (
      !metadata.deletionTimestamp &&
      status?.phase === 'Running' &&
      isTrue(node, 'Ready') &&
      node?.metadata.annotations?.[windowsAnnotation.version] !== undefined
    );
  };
  const byoh = [
    ...ownWindowsHosts,
    ...nodes
      .filter(({ metadata }) => metadata.labels?.['windowsmachineconfig.openshift.io/byoh'] === 'true')
      .map(({ metadata }) => metadata.name),
  ];
  const ownerless = windowsMachines.find(
    ({ metadata }) => !metadata.ownerReferences?.some(({ kind }) => kind === 'MachineSet'),
  );
  const unhealthy = windowsMachines.find((machine) => !isHealthy(machine));
  if (windowsMachines.length === 0) refuse('there is no Windows Machine.');
  if (byoh.length > 0) refuse(`the operator would be locked out of the bring-your-own hosts ${byoh.join(', ')}.`);
  if (ownerless) refuse(`no MachineSet would replace the Machine ${ownerless.metadata.name}.`);
  if (unhealthy) refuse(`the Machine ${unhealthy.metadata.name} is not healthy.`);
  const templates = machineSets
    .filter(({ metadata }) =>
      windowsMachines.some((machine) => machine.metadata.ownerReferences?.some(({ name }) => name === metadata.name)),
    )
    .map(({ spec }) => spec.template);
  const risk = [...windowsMachines, ...templates].map(whyOldKeyMayStay).find(Boolean);
  if (risk && !templateHasKey)
    refuse(
      `${risk}, so every replacement could refuse the new key and the Windows nodes would be lost. Once that holds the new public key, add --template-has-key.`,
    );
}
