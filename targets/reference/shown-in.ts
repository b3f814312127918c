import type { Defect } from './defects.js';

/** The scenario that shows a defect, where that is not its requirement's first. The self-test plays it first. */
export const shownIn: Partial<Record<Defect, string>> = {
  'rescue-when-paused': 'proxy/a-pool-is-paused-after-a-node-has-failed-its-update',
  'ack-terminating-pods': 'drain/an-evicted-pod-is-slow-to-terminate',
  'trust-cached-cordon': 'drain/drain-is-requested-while-the-watch-is-behind',
  'remember-abandoned-drain': 'drain/a-drain-follows-an-abandoned-one',
  'dialect-skip-failing-cordon': 'drain/a-cordon-and-an-uncordon-each-time-out-twice-in-a-row',
  'read-readiness-once': 'drain/waiting-nodes-go-notready-or-are-cordoned-in-mid-rollout',
  'ignore-not-ready': 'drain/nodes-are-notready-cordoned-or-degraded',
  'ignore-degraded': 'drain/nodes-are-notready-cordoned-or-degraded',
  'dialect-ignore-not-ready': 'drain/nodes-are-notready-cordoned-or-degraded',
  'round-percentage-up': 'drain/pools-roll-by-default-and-by-percentage',
  'round-down-to-zero': 'drain/maxunavailable-is-changed-between-the-controllers-read-and-write',
  'give-up-on-error': 'drain/uncordon-times-out-before-it-commits',
  'dialect-leave-taint': 'drain/uncordon-times-out-before-it-commits',
  'cap-grace-period': 'drain/a-node-with-every-kind-of-pod-is-drained-beside-others',
  'dialect-serve-deleted-request': 'drain/a-foreign-finalizer-is-on-the-request',
  'dialect-two-workers': 'drain/the-second-of-two-equal-cordons-times-out',
  'trust-cached-uncordon': 'drain/uncordon-is-requested-while-the-watch-is-behind',
  'forget-old-pool': 'scale/a-node-is-relabelled-out-of-a-custom-pool',
  'crash-on-failed-probe': 'scale/the-kubelets-health-endpoint-resets-connections',
  'never-update-variables': 'proxy/proxy-2-replaces-proxy-1-on-paused-pools',
  'give-up-rotation': 'windows/a-deletion-times-out-after-it-commits',
  'skip-os-units': 'config/units-change',
  'swallow-command-failure': 'config/a-kernel-argument-cannot-be-set',
  'delete-absent-argument': 'config/a-host-already-has-a-part-of-the-change',
};
