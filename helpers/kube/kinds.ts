import type * as api from './objects.js';

export interface Kind<T extends api.KubeObject = api.KubeObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  /** Never set: it only carries the object type. */
  type?: T;
}

export function clusterKind<T extends api.KubeObject = api.AnyObject>(
  apiVersion: string,
  kind: string,
  plural?: string,
): Kind<T> {
  return { apiVersion, kind, plural: plural ?? `${kind.toLowerCase()}s`, namespaced: false };
}

export function namespacedKind<T extends api.KubeObject = api.AnyObject>(apiVersion: string, kind: string): Kind<T> {
  return { ...clusterKind<T>(apiVersion, kind), namespaced: true };
}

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
export const budgets = namespacedKind<api.DisruptionBudget>('policy/v1', 'PodDisruptionBudget');
export const daemonSets = namespacedKind<api.AppsObject>('apps/v1', 'DaemonSet');
export const deployments = namespacedKind<api.AppsObject>('apps/v1', 'Deployment');
export const replicaSets = namespacedKind('apps/v1', 'ReplicaSet');
export const statefulSets = namespacedKind('apps/v1', 'StatefulSet');
export const jobs = namespacedKind('batch/v1', 'Job');
export const crds = clusterKind('apiextensions.k8s.io/v1', 'CustomResourceDefinition');

/** It needs a definition. Kubernetes' own groups have no dot, or end in `.k8s.io`. */
export const isCustom = ({ apiVersion }: Pick<Kind, 'apiVersion'>): boolean =>
  /\..*\//.test(apiVersion) && !apiVersion.includes('.k8s.io/');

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
