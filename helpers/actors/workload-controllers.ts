import { daemonSets, deployments } from '../kube/kinds.js';
import { Mirror } from '../kube/mirror.js';
import { operatorNamespace } from '../kube/names.js';
import { keyOf, type Workload } from '../kube/objects.js';
import type { Rig } from '../scenario/rig.js';
import { reconciler } from './reconciler.js';

function daemonSetStatus(nodes: number): object {
  const counts = [
    'desiredNumberScheduled',
    'currentNumberScheduled',
    'updatedNumberScheduled',
    'numberReady',
    'numberAvailable',
  ];
  return Object.fromEntries(counts.map((name) => [name, nodes]));
}

function deploymentStatus({ spec: { replicas = 1 } }: Workload): object {
  return { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
}

/** Reports each of the operator's DaemonSets and Deployments as rolled out at once. No pod of theirs runs. */
export async function runWorkloadControllers(rig: Rig): Promise<void> {
  const client = rig.as('controller-manager');
  for (const kind of [daemonSets, deployments]) {
    const wake = reconciler(rig, async (key) => {
      const workload = mirror.objects.get(key);
      if (!workload || workload.status?.observedGeneration === workload.metadata.generation) return;
      const counts =
        kind === daemonSets ? daemonSetStatus(rig.recorder.all('Node').length) : deploymentStatus(workload);
      const { resourceVersion, generation } = workload.metadata;
      await client.patch(
        kind,
        key,
        { metadata: { resourceVersion }, status: { ...counts, observedGeneration: generation } },
        'status',
      );
    });
    const changed = (workload: Workload): void => queueMicrotask(() => wake(keyOf(workload)));
    const mirror = new Mirror(
      rig.client,
      kind,
      { changed },
      { fieldSelector: `metadata.namespace=${operatorNamespace}` },
    );
    rig.onClose(() => mirror.stop());
    await mirror.start();
  }
}
