import { hasStatus } from '../../../helpers/kube/client.js';
import { objectPath, pods } from '../../../helpers/kube/kinds.js';
import { keyOf, type Pod } from '../../../helpers/kube/objects.js';
import { mirrorPodAnnotation } from '../../../helpers/openshift/names.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { does } from '../styles.js';
import { PodLister } from './pod-lister.js';

function mustLeave({ metadata }: Pod): boolean {
  const ofDaemonSet = metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet' || has('skip-owned-pods'));
  const isMirror = metadata.annotations?.[mirrorPodAnnotation] !== undefined;
  return (!isMirror || has('evict-mirror-pods')) && (!ofDaemonSet || has('evict-daemonset-pods'));
}

const firstSeen = new Map<string, number>();

function hasStayedFor(ms: number, pod: Pod): boolean {
  if (!firstSeen.has(keyOf(pod))) firstSeen.set(keyOf(pod), Date.now());
  return Date.now() - (firstSeen.get(keyOf(pod)) ?? 0) > ms;
}

async function evict(api: Api, pod: Pod): Promise<void> {
  if (has('delete-pods') || (has('delete-after-budget-wait') && hasStayedFor(3000, pod)))
    return api.delete(pods, keyOf(pod));
  const { name, namespace } = pod.metadata;
  const gracePeriodSeconds = Math.min(60, pod.spec.terminationGracePeriodSeconds ?? 60);
  const deleteOptions = has('cap-grace-period') ? { gracePeriodSeconds } : undefined;
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace }, deleteOptions };
  const path = `${objectPath(pods, keyOf(pod))}/eviction`;
  try {
    if (does('rehearse-evictions')) await api.send('POST', path, { ...eviction, deleteOptions: { dryRun: ['All'] } });
    await api.send('POST', path, eviction);
  } catch (error) {
    // 429 is a disruption budget's refusal.
    if (!hasStatus(error, 404, 429)) throw error;
  }
}

/** Asks the node's pods to leave, and says whether it was empty already. */
export async function evictPods(api: Api, node: string, lister = new PodLister(api)): Promise<boolean> {
  const left = (has('evict-everywhere') ? (await api.list(pods)).items : await lister.on(node)).filter(mustLeave);
  const running = left.filter(({ metadata }) => !metadata.deletionTimestamp);
  for (const pod of running) await evict(api, pod);
  for (const pod of has('kill-slow-pods') ? left : [])
    if (!running.includes(pod) && hasStayedFor(1000, pod))
      await api.delete(pods, keyOf(pod), { gracePeriodSeconds: 0 });
  return (has('ack-terminating-pods') ? running : left).length === 0;
}
