import { ruleDefects } from './rule-defects.js';

/** Each is one realistic bug, switched on where it would really occur, with the requirement that must catch it. */
export const defects = {
  ...ruleDefects,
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
  'write-files-before-drain': ['drain/host-waits', 'writes the new files while it waits for the drain'],
  'done-before-uncordon': ['drain/host-waits', 'reports the new config without waiting for the uncordon'],
  'reboot-twice': ['drain/one-reboot', 'reboots once for the files, and again for the OS'],
  'skip-kernel-arguments': ['drain/one-reboot', 'forgets the kernel arguments'],
  'join-as-working': ['scale/node-joins', 'joins as Working, and waits for an update that never comes'],
  'done-before-cleanup': ['scale/done-means-idle', 'reports Done before it removes the rollback deployment'],
  'move-keys-after-done': ['scale/done-means-idle', 'moves the SSH keys after it has reported Done'],
  'degrade-on-sigterm': ['scale/removal-never-degrades', 'reports a shutdown as a failure'],
  'crash-on-early-login': ['scale/daemon-stays-up', 'exits on a login that comes before its cache is filled'],
  'crash-on-failed-probe': ['scale/daemon-stays-up', 'exits when a probe of the kubelet fails'],
  'assume-coreos': ['scale/mixed-os-converges', 'runs rpm-ostree on RHEL'],
  'forget-old-pool': ['scale/counts-follow-nodes', 'does not wake the pool that a node has left for another'],
  'ignore-node-deletion': ['scale/removal-frees-slot', 'does not wake a pool when one of its nodes is deleted'],
  'plan-rollout-once': ['scale/joins-mid-rollout', 'updates only the nodes that were there when the rollout began'],
  'crash-on-deleted-node': ['scale/controller-stays-up', 'takes the deletion of a node for an update, and crashes'],
  'ignore-pause': ['proxy/paused-holds', 'goes on updating a paused pool'],
  'hash-generation': ['proxy/revert-restores', "names a rendered config by the ControllerConfig's generation too"],
  'roll-every-config': ['proxy/applies-once', 'rolls out each config that was rendered during a pause, in turn'],
  'wait-for-paused-master': [
    'proxy/revert-no-maintenance',
    'syncs nothing until the master pool is Updated, even when it is paused',
  ],
  'omit-no-proxy': ['proxy/reaches-daemons', 'leaves NO_PROXY out of the DaemonSet'],
  'never-update-variables': ['proxy/reconfigures', 'adds variables to the DaemonSet, and never changes their values'],
  'never-remove-variables': ['proxy/removal-leaves-nothing', 'adds and changes variables, and never removes one'],
  'ignore-paused-master': ['proxy/degraded-tracks-pause', 'stays healthy while the paused master pool is behind'],
  'unavailable-when-degraded': ['proxy/degraded-tracks-pause', 'stops being Available over a paused pool'],
  'untaint-only-when-updating': ['proxy/leaves-no-taints', 'removes its taint only from a node that is being updated'],
  'render-late': ['proxy/instant-unpause', "debounces rendering, and meanwhile trusts the pool's old target"],
  'count-from-cache': ['windows/one-at-a-time', 'counts healthy Machines in a cache that lacks its own deletion'],
  'count-provisioned': ['windows/waits-for-replacement', 'takes a Provisioned Machine for a healthy one'],
  'count-running': ['windows/waits-for-replacement', 'takes a Running Machine for a healthy one, configured or not'],
  'give-up-rotation': ['windows/rotation-completes', 'abandons the rotation when a deletion times out'],
  'no-ed25519': ['windows/user-data-follows-key', 'writes no user data for an Ed25519 key'],
  'log-in-with-first-key': ['windows/logs-in-with-new-key', 'keeps logging in with the first key that it read'],
  'pace-in-memory': ['windows/survives-restart', 'knows only from memory that a replacement is under way'],
  'rotate-on-every-save': ['windows/deletes-only-for-cause', "compares the Secret's bytes, not its key"],
  'rotate-on-unreadable-key': ['windows/deletes-only-for-cause', 'takes an unreadable key for a new one'],
  'rotate-linux-machines': ['windows/deletes-only-for-cause', 'forgets to select Windows Machines'],
  'delete-before-user-data': ['windows/user-data-first', 'does not wait for its write of the user data'],
  'ignore-readiness': ['windows/keeps-a-ready-node', 'deletes in the order of names, Ready or not'],
  'crash-on-stray-machine': ['windows/tolerates-stray-machine', 'takes it that every Machine has an owner'],
} as const satisfies Record<string, readonly [requirement: string, description: string]>;

export type Defect = keyof typeof defects;

let active: string | undefined;

export function switchOn(defect: string | undefined): void {
  if (defect && !Object.hasOwn(defects, defect)) throw new Error(`unknown defect ${defect}`);
  active = defect;
}

export const has = (defect: Defect): boolean => active === defect;
