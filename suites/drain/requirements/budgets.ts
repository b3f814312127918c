import type { Snapshot } from '../../../helpers/history/facts.js';
import { selects } from '../../../helpers/kube/selectors.js';

const namespaceOf = (key: string): string => key.slice(0, key.indexOf('/'));

/** Whether a disruption budget forbids the eviction of a pod. */
export function isProtected(cluster: Snapshot, key: string): boolean {
  const pod = cluster.get('Pod', key);
  if (!pod || pod.terminating) return false;
  return cluster
    .all('PodDisruptionBudget')
    .some(
      ([name, { selector, disruptionsAllowed }]) =>
        namespaceOf(name) === namespaceOf(key) && disruptionsAllowed === 0 && selects(selector, pod.labels),
    );
}
