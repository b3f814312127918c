import type * as api from './objects.js';

export interface Kind<T extends api.KubeObject = api.KubeObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** Never set: it only carries the object type. */
  type?: T;
}

function clusterKind<T extends api.KubeObject = api.AnyObject>(
  apiVersion: string,
  kind: string,
  plural?: string,
): Kind<T> {
  return { apiVersion, kind, plural: plural ?? `${kind.toLowerCase()}s`, namespaced: false };
}

function namespacedKind<T extends api.KubeObject = api.AnyObject>(apiVersion: string, kind: string): Kind<T> {
  return { ...clusterKind<T>(apiVersion, kind), namespaced: true };
}

const machineConfiguration = 'machineconfiguration.openshift.io/v1';

export const namespaces = clusterKind('v1', 'Namespace');
export const nodes = clusterKind<api.Node>('v1', 'Node');
export const pods = namespacedKind<api.Pod>('v1', 'Pod');
export const secrets = namespacedKind<api.Secret>('v1', 'Secret');
export const configMaps = namespacedKind<api.ConfigMap>('v1', 'ConfigMap');
export const leases = namespacedKind<api.Lease>('coordination.k8s.io/v1', 'Lease');
export const admissionPolicies = clusterKind(
  'admissionregistration.k8s.io/v1',
  'ValidatingAdmissionPolicy',
  'validatingadmissionpolicies',
);
export const admissionBindings = clusterKind('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicyBinding');
export const clusterVersions = clusterKind<api.ClusterVersion>('config.openshift.io/v1', 'ClusterVersion');
export const budgets = namespacedKind<api.DisruptionBudget>('policy/v1', 'PodDisruptionBudget');
export const daemonSets = namespacedKind<api.Workload>('apps/v1', 'DaemonSet');
export const deployments = namespacedKind<api.Workload>('apps/v1', 'Deployment');
export const crds = clusterKind('apiextensions.k8s.io/v1', 'CustomResourceDefinition');
export const pools = clusterKind<api.Pool>(machineConfiguration, 'MachineConfigPool');
export const machineConfigs = clusterKind<api.MachineConfig>(machineConfiguration, 'MachineConfig');
export const controllerConfigs = clusterKind<api.ControllerConfig>(machineConfiguration, 'ControllerConfig');
export const proxies = clusterKind<api.Proxy>('config.openshift.io/v1', 'Proxy', 'proxies');
export const clusterOperators = clusterKind<api.ClusterOperator>('config.openshift.io/v1', 'ClusterOperator');
export const machines = namespacedKind<api.Machine>('machine.openshift.io/v1beta1', 'Machine');
export const machineSets = namespacedKind<api.MachineSet>('machine.openshift.io/v1beta1', 'MachineSet');

/** The custom kinds of the protocol. Every simulated cluster serves them. */
export const protocolKinds: Kind[] = [
  pools,
  machineConfigs,
  controllerConfigs,
  proxies,
  clusterOperators,
  machines,
  machineSets,
];

export function groupPath(apiVersion: string): string {
  return `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;
}

export function collectionPath(kind: Kind, namespace?: string): string {
  return `${groupPath(kind.apiVersion)}${namespace ? `/namespaces/${namespace}` : ''}/${kind.plural}`;
}

export function objectPath(kind: Kind, key: string): string {
  const slash = key.indexOf('/');
  const namespace = slash < 0 ? undefined : key.slice(0, slash);
  return `${collectionPath(kind, namespace)}/${encodeURIComponent(key.slice(slash + 1))}`;
}
