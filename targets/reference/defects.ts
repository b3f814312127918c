/** Each is one realistic bug, switched on where it would really occur, with the requirement that must catch it. */
export const defects = {
  'ack-failed-uncordon': ['drain/uncordon-ack-true', 'acknowledges an uncordon whose write failed'],
  'trust-cached-uncordon': ['drain/uncordon-ack-true', 'skips an uncordon when its cache shows the node schedulable'],
  'trust-cached-cordon': ['drain/drain-ack-true', 'skips a cordon when its cache shows the node cordoned'],
  'ack-terminating-pods': ['drain/drain-ack-true', 'acknowledges a drain while evicted pods still run'],
  'remember-abandoned-drain': ['drain/drain-ack-true', 'takes a new drain for an abandoned one, and skips the cordon'],
  'give-up-on-error': ['drain/recovers', 'never retries a request whose write timed out'],
  'ignore-not-ready': ['drain/max-unavailable', 'counts a NotReady node as available'],
  'ignore-degraded': ['drain/max-unavailable', 'counts a Degraded node as available'],
  'round-percentage-up': ['drain/max-unavailable', 'rounds a percentage maxUnavailable up'],
  'delete-pods': ['drain/respects-budgets', 'deletes pods where it should evict them'],
  'evict-daemonset-pods': ['drain/respects-budgets', 'evicts the pods of DaemonSets'],
  'skip-cordoned-at-start': [
    'drain/survives-restart',
    "takes a node that is cordoned when it starts for someone else's",
  ],
  'target-cordoned': ['drain/keeps-admin-cordon', 'updates a cordoned node, and so uncordons it'],
  'cordon-once': ['drain/recordons', 'does not look at the cordon again during a drain'],
  'next-node-on-timeout': [
    'drain/paced-when-stale',
    'takes a timed-out write for a failed one, and targets the next node',
  ],
  'overwrite-taints': ['drain/keeps-foreign-taints', 'writes the list of taints with no precondition'],
} as const satisfies Record<string, readonly [requirement: string, description: string]>;

export type Defect = keyof typeof defects;

let active: string | undefined;

export function switchOn(defect: string | undefined): void {
  if (defect && !Object.hasOwn(defects, defect)) throw new Error(`unknown defect ${defect}`);
  active = defect;
}

export const has = (defect: Defect): boolean => active === defect;
