import { daemonSets, deployments } from '../kube/kinds.js';
import { Mirror } from '../kube/mirror.js';
import { type AppsObject, keyOf } from '../kube/objects.js';
import { operatorNamespace } from '../openshift/names.js';
import type { ActorContext, Closing, Unrecorded } from './context.js';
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

function deploymentStatus({ spec: { replicas = 1 } }: AppsObject): object {
  return { replicas, updatedReplicas: replicas, readyReplicas: replicas, availableReplicas: replicas };
}

/** Reports each of the operator's DaemonSets and Deployments as rolled out at once. No pod of theirs runs. */
export async function runWorkloadControllers(context: ActorContext & Closing & Unrecorded): Promise<void> {
  const client = context.as('controller-manager');
  for (const kind of [daemonSets, deployments]) {
    const wake = reconciler(context, async (key) => {
      const workload = mirror.objects.get(key);
      if (!workload || workload.status?.observedGeneration === workload.metadata.generation) return;
      const counts =
        kind === daemonSets ? daemonSetStatus(context.recorder.all('Node').length) : deploymentStatus(workload);
      const { resourceVersion, generation } = workload.metadata;
      await client.patch(
        kind,
        key,
        { metadata: { resourceVersion }, status: { ...counts, observedGeneration: generation } },
        'status',
      );
    });
    const changed = (workload: AppsObject): void => queueMicrotask(() => wake(keyOf(workload)));
    const mirror = new Mirror(
      context.client,
      kind,
      { changed },
      { fieldSelector: `metadata.namespace=${operatorNamespace}` },
    );
    context.onClose(() => mirror.stop());
    await mirror.start();
  }
}
