// What a kind cluster gets before its first scenario.
import { applyObject } from '../../helpers/kube/apply.js';
import { hasStatus, type KubeClient } from '../../helpers/kube/client.js';
import * as kinds from '../../helpers/kube/kinds.js';
import { mirrorPodAnnotation } from '../../helpers/openshift/names.js';
import { poll } from '../../helpers/system/poll.js';
import { baselineNamespaces, image, workloadNamespace } from '../../helpers/world/baseline.js';

const pace = { everyMs: 100, forMs: 120_000 };
const flowSchemas = kinds.clusterKind('flowcontrol.apiserver.k8s.io/v1', 'FlowSchema');
const guard = 'nlc-no-real-pods';

/** A pod is refused until the controller manager has given its namespace a service account. */
export async function prepareNamespace(client: KubeClient, name: string): Promise<void> {
  await applyObject(client, { metadata: { name } }, kinds.namespaces);
  await poll(() => client.send('GET', `/api/v1/namespaces/${name}/serviceaccounts/default`), pace);
}

/** kubeadm has made a Deployment and a DaemonSet in every cluster, so they show whether their controllers run. */
export async function hasWorkloadControllers(client: KubeClient): Promise<boolean> {
  const query = { fieldSelector: 'metadata.namespace=kube-system' };
  const lists = await Promise.all([kinds.deployments, kinds.daemonSets].map((kind) => client.list(kind, query)));
  return lists.some(({ items }) => items.some(({ status }) => status?.observedGeneration));
}

/** kind's administrator is not in system:masters. A 429 of the cluster's own would be a fault that nobody injected. */
export async function exemptFromThrottling(client: KubeClient): Promise<void> {
  const rule = {
    subjects: [{ kind: 'Group', group: { name: 'kubeadm:cluster-admins' } }],
    resourceRules: [{ verbs: ['*'], apiGroups: ['*'], resources: ['*'], namespaces: ['*'], clusterScope: true }],
  };
  const spec = { priorityLevelConfiguration: { name: 'exempt' }, matchingPrecedence: 50, rules: [rule] };
  await applyObject(client, { metadata: { name: 'nlc' }, spec }, flowSchemas);
}

/**
 * Keeps every pod off the real nodes, where a target's would run outside the sandbox. In a cluster that someone else
 * uses too, that holds only in nlc's own namespaces. It resolves once the API server refuses such a pod.
 */
export async function guardRealNodes(client: KubeClient, realNodes: string[], everywhere: boolean): Promise<void> {
  const [nodeName] = realNodes;
  if (!nodeName) return;
  const node = "has(object.target) ? object.target.name : object.spec.?nodeName.orValue('')";
  const isMirror = `request.userInfo.username.startsWith('system:node:') && object.metadata.?annotations['${mirrorPodAnnotation}'].hasValue()`;
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods', 'pods/binding', 'bindings'] },
  ];
  const validation = {
    expression: `!((${node}) in ${JSON.stringify(realNodes)}) || ${isMirror}`,
    message: 'nlc lets no pod run on a real node',
    reason: 'Forbidden',
  };
  const namespaceSelector = {
    matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values: baselineNamespaces }],
  };
  const metadata = { name: guard };
  await applyObject(
    client,
    { metadata, spec: { matchConstraints: { resourceRules }, validations: [validation] } },
    kinds.admissionPolicies,
  );
  const binding = {
    policyName: guard,
    validationActions: ['Deny'],
    ...(!everywhere && { matchResources: { namespaceSelector } }),
  };
  await applyObject(client, { metadata, spec: binding }, kinds.admissionBindings);
  const probe = { metadata, spec: { nodeName, containers: [{ name: 'probe', image: image('probe') }] } };
  const assertRefused = async (): Promise<void> => {
    try {
      await client.send('POST', `${kinds.collectionPath(kinds.pods, workloadNamespace)}?dryRun=All`, probe);
    } catch (error) {
      if (hasStatus(error, 403)) return;
      throw error;
    }
    throw new Error('it still admits pods to its real node');
  };
  await poll(assertRefused, pace);
}
