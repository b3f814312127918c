import type { KubeClient } from '../kube/client.js';
import { jobs, pods, replicaSets, statefulSets } from '../kube/kinds.js';
import { keyOf, type Pod } from '../kube/objects.js';

const owners = {
  ReplicaSet: { kind: replicaSets, spec: { replicas: 1 } },
  StatefulSet: { kind: statefulSets, spec: { replicas: 1, serviceName: 'none', updateStrategy: { type: 'OnDelete' } } },
  Job: { kind: jobs, spec: { manualSelector: true, backoffLimit: 0 } },
};

export type PodOwner = keyof typeof owners;

/**
 * Gives a pod an owner that wants just that one pod. A real controller therefore keeps it, and the replacement that it
 * makes after an eviction fits no node.
 */
export async function giveOwner(admin: KubeClient, pod: Pod, owner: PodOwner, name: string): Promise<void> {
  const { kind, spec } = owners[owner];
  const { namespace, labels } = pod.metadata;
  // Admission may have mounted a service account token, whose volume the containers then need.
  const { containers, volumes, restartPolicy } = pod.spec;
  const nodeSelector = { 'nlc.invalid/nowhere': 'true' };
  const template = { metadata: { labels }, spec: { containers, volumes, restartPolicy, nodeSelector } };
  const { metadata } = await admin.create(kind, {
    metadata: { name, namespace },
    spec: { ...spec, selector: { matchLabels: labels }, template },
  });
  const reference = { apiVersion: kind.apiVersion, kind: kind.kind, name, uid: metadata.uid, controller: true };
  await admin.patch(pods, keyOf(pod), { metadata: { ownerReferences: [reference] } });
}
