import { liveNamespace } from '../../helpers/harness/live/journal.js';
import type { KubeClient } from '../../helpers/kube/client.js';
import { AuthorizationV1Api } from '../../helpers/kube/client-node.js';
import * as kinds from '../../helpers/kube/kinds.js';
import { isTrue } from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import { typedClient } from '../../helpers/kube/typed.js';
import * as openshiftKinds from '../../helpers/openshift/kinds.js';
import {
  machineNamespace,
  machineSetLabel,
  nodeRoleLabel,
  windowsAnnotation,
  windowsMachineLabel,
  windowsNamespace,
} from '../../helpers/openshift/names.js';
import type { Machine, MachineSet } from '../../helpers/openshift/objects.js';
import { SetupError, suggestion } from '../../helpers/system/setup-error.js';
import type { Survey } from './survey.js';

type Permission = [kind: kinds.Kind, verbs: string[], namespace?: string];

const reading = ['list', 'watch'];
const owning = ['create', 'patch', 'update', 'delete'];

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
    ...(consents.has('proxy') ? [[openshiftKinds.proxies, ['patch', 'update', ...reading]] as Permission] : []),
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
  const lacking: string[] = [];
  for (const [{ apiVersion, plural: resource }, verbs, namespace] of permissionsFor(consents)) {
    const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
    const review = async (verb: string): Promise<void> => {
      const spec = { resourceAttributes: { group, resource, verb, namespace } };
      const { status } = await reviews.createSelfSubjectAccessReview({ body: { spec } });
      if (!status?.allowed) lacking.push(`${verb} ${resource}`);
    };
    await Promise.all(verbs.map(review));
  }
  if (lacking.length > 0)
    throw new SetupError(`This account may not ${lacking.join(', ')}. Use a cluster administrator's.`);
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

/** A set whose machines are plain Linux workers, so that the clone's nodes are in no other custom pool. */
export function machineSetToClone({ machineSets, pools }: Survey, name: string | undefined): MachineSet {
  const fits = ({ spec: { template } }: MachineSet): boolean => {
    const labels = { ...template.spec.metadata?.labels, [nodeRoleLabel('worker')]: '' };
    const inOtherPool = pools.some(
      ({ metadata, spec }) => metadata.name !== 'worker' && selects(spec.nodeSelector, labels),
    );
    return (
      !inOtherPool &&
      !selects({ matchLabels: windowsMachineLabel }, template.metadata.labels) &&
      machineSetLabel in template.metadata.labels
    );
  };
  const candidates = machineSets.filter(fits);
  const chosen = name
    ? candidates.find(({ metadata }) => metadata.name === name)
    : candidates.find(({ status }) => status?.readyReplicas);
  if (chosen) return chosen;
  const names = candidates.map(({ metadata }) => metadata.name);
  throw new SetupError(
    name
      ? `--machine-set ${name} is no set of plain Linux workers. ${suggestion(name, names)}`
      : 'No MachineSet of plain Linux workers has a ready machine. Name one to clone with --machine-set.',
  );
}

export function assertRotatable({ windowsMachines, ownWindowsHosts, nodes }: Survey): void {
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
}
