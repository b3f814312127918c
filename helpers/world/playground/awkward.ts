// What a real cluster has, and a simulation would not think of.
import pMap from 'p-map';
import type { Harness } from '../../harness/harness.js';
import { liveNamespace } from '../../harness/live/journal.js';
import { type KubeClient, manyRequests } from '../../kube/client.js';
import { clusterKind, configMaps, namespaces, pods } from '../../kube/kinds.js';
import { Mirror } from '../../kube/mirror.js';
import { keyOf, type Labels } from '../../kube/objects.js';
import { machineSets } from '../../openshift/kinds.js';
import { nodeRoleLabel } from '../../openshift/names.js';
import type { Machine, MachineSet } from '../../openshift/objects.js';
import { image } from '../baseline.js';

const rbac = 'rbac.authorization.k8s.io';

/** Like OpenShift's `cluster-reader`, which may read neither MachineConfigs nor Secrets. */
const readable = {
  '': ['namespaces', 'nodes', 'pods', 'pods/log', 'configmaps', 'events'],
  apps: ['daemonsets', 'deployments'],
  policy: ['poddisruptionbudgets'],
  'config.openshift.io': ['clusterversions', 'clusteroperators', 'proxies'],
  'machine.openshift.io': ['machines', 'machinesets'],
  'machineconfiguration.openshift.io': ['machineconfigpools', 'controllerconfigs'],
};

export async function addReaderRole(client: KubeClient): Promise<void> {
  const metadata = { name: 'cluster-reader' };
  const verbs = ['get', 'list', 'watch'];
  const rules = Object.entries(readable).map(([group, resources]) => ({ apiGroups: [group], resources, verbs }));
  await client.create(clusterKind(`${rbac}/v1`, 'ClusterRole'), { metadata, rules });
  await client.create(clusterKind(`${rbac}/v1`, 'ClusterRoleBinding'), {
    metadata,
    roleRef: { apiGroup: rbac, kind: 'ClusterRole', ...metadata },
    subjects: [{ apiGroup: rbac, kind: 'User', name: 'reader' }],
  });
}

/** A set like `workers`, under another name and with these changes to its machines. */
function variantOf(
  { metadata, spec }: MachineSet,
  name: string,
  replicas: number,
  changes: Machine['spec'],
): MachineSet {
  const renamed = (labels: Labels = {}): Labels =>
    Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, value === metadata.name ? name : value]));
  return {
    metadata: { name, namespace: metadata.namespace, labels: metadata.labels },
    spec: {
      replicas,
      selector: { matchLabels: renamed(spec.selector.matchLabels) },
      template: {
        metadata: { labels: renamed(spec.template.metadata.labels) },
        spec: { ...spec.template.spec, ...changes },
      },
    },
  };
}

/** Gives the workers' set the marks of other controllers, and adds odd sets that sort before it. Returns how many machines. */
export async function addOddMachineSets(client: KubeClient, workersKey: string): Promise<number> {
  const workers = await client.get(machineSets, workersKey);
  const odd = [
    variantOf(workers, 'gpu', 1, {
      metadata: { labels: { [nodeRoleLabel('gpu')]: '' } },
      taints: [{ key: 'nvidia.com/gpu', effect: 'NoSchedule' }],
    }),
    variantOf(workers, 'no-quota', 0, { providerSpec: { value: { cloud: 'none' } } }),
  ];
  for (const set of odd) await client.create(machineSets, set);
  await client.patch(machineSets, workersKey, {
    metadata: {
      labels: {
        'hive.openshift.io/machine-pool': 'worker',
        'hive.openshift.io/managed': 'true',
        'app.kubernetes.io/instance': 'machines',
      },
      annotations: { 'machine.openshift.io/cluster-api-autoscaler-node-group-min-size': '2' },
    },
    spec: {
      template: {
        metadata: { labels: { 'example.invalid/team': 'shop' } },
        spec: {
          metadata: {
            labels: { 'cluster.ocs.openshift.io/openshift-storage': '' },
            annotations: { 'example.invalid/owner': 'shop' },
          },
          // Nobody removes it, so a Machine that is made from now on cannot be deleted.
          lifecycleHooks: { preDrain: [{ name: 'Backup', owner: 'example.invalid/backup' }] },
        },
      },
    },
  });
  return odd.reduce((sum, { spec }) => sum + (spec.replicas ?? 0), 0);
}

/** They are on no node, and about as large as real ones. */
export async function addIdlePods(client: KubeClient, count: number): Promise<void> {
  const namespace = 'idle';
  const annotations = { 'example.invalid/ballast': 'x'.repeat(5000) };
  const spec = { containers: [{ name: 'main', image: image('idle'), args: ['x'.repeat(6000)] }] };
  await client.create(namespaces, { metadata: { name: namespace } });
  const add = async (index: number): Promise<void> =>
    void (await client.create(pods, { metadata: { name: `idle-${index}`, namespace, annotations }, spec }));
  await pMap(Array(count).keys(), add, manyRequests);
}

/** A ConfigMap in `default` that has the name of one of these sets it off, and is deleted when that is over. */
export async function offerMishaps(harness: Harness, mishaps: Record<string, () => unknown>): Promise<void> {
  const underWay = new Set<string | undefined>();
  const mirror = new Mirror(
    harness.client,
    configMaps,
    {
      changed(request, deleted) {
        const { name, uid } = request.metadata;
        if (deleted || underWay.has(uid) || !Object.hasOwn(mishaps, name)) return;
        underWay.add(uid);
        harness.inBackground(
          Promise.resolve(mishaps[name]?.()).then(() => harness.client.delete(configMaps, keyOf(request))),
        );
      },
    },
    { fieldSelector: `metadata.namespace=${liveNamespace}` },
  );
  await mirror.start();
}
