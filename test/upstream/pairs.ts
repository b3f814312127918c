// What upstream's own programs did on both sides of a fix. docs/upstream.md says how they were run, and
// scripts/keep-histories.js adds a side.

/** `broken` and `fixed` are folders in histories/. */
export const pairs: { broken: string; fixed: string; requirement: string; reason: RegExp }[] = [
  {
    broken: '989f0467b-parent',
    fixed: '989f0467b',
    requirement: 'drain/uncordon-ack-true',
    reason: /was acknowledged as uncordoned while it was cordoned/,
  },
  {
    broken: '479e5c8ae-parent',
    fixed: '479e5c8ae',
    requirement: 'drain/keeps-admin-cordon',
    reason: /lifted the cordon that an administrator had placed/,
  },
  {
    broken: 'cb436908a-parent',
    fixed: 'cb436908a',
    requirement: 'scale/counts-follow-nodes',
    reason: /pool infra has machineCount 2, where its nodes make it 1/,
  },
  {
    broken: 'd4648d98c-parent',
    fixed: 'd4648d98c',
    requirement: 'scale/degraded-says-why',
    reason: /the disk is full.*where master-1 reports "the image is missing"/,
  },
  {
    broken: 'revert-9fd5d677a',
    fixed: '7ff337a4f-operator',
    requirement: 'proxy/degraded-for-cause',
    reason: /went Degraded with no cause but one failed request/,
  },
  {
    broken: 'revert-8958ba9d5',
    fixed: '7ff337a4f-operator',
    requirement: 'proxy/reaches-controller',
    reason: /the controller's Deployment has no HTTP_PROXY/,
  },
  {
    broken: 'revert-37af0cc48',
    fixed: '1eaebf15e',
    requirement: 'windows/waits-for-boot',
    reason: /was deleted after its host had refused the key while it booted/,
  },
  {
    broken: '233b298a3-parent',
    fixed: '233b298a3',
    requirement: 'scale/daemon-stays-up',
    reason: /exited after the kubelet's health endpoint reset a connection/,
  },
  {
    broken: '233b298a3-parent',
    fixed: '233b298a3',
    requirement: 'scale/mixed-os-converges',
    reason: /rhel-2 reported no config/,
  },
  {
    broken: '04c71c98d-parent',
    fixed: '04c71c98d',
    requirement: 'proxy/reconfigures',
    reason: /the daemon's DaemonSet has HTTPS_PROXY=/,
  },
  {
    broken: '04c71c98d-parent',
    fixed: '04c71c98d',
    requirement: 'proxy/revert-no-maintenance',
    reason: /was sent to a new config although the proxy change had been reverted/,
  },
  {
    broken: '82dfce3b1-parent',
    fixed: '82dfce3b1',
    requirement: 'proxy/removal-leaves-nothing',
    reason: /still has HTTP_PROXY=/,
  },
  {
    broken: 'b49036078-parent',
    fixed: 'b49036078',
    requirement: 'proxy/leaves-no-taints',
    reason: /still has the taint UpdateInProgress/,
  },
  {
    broken: 'ba8dc859e-parent',
    fixed: 'ba8dc859e',
    requirement: 'windows/one-at-a-time',
    reason: /left set win-a with 3 of its 5 Machines configured/,
  },
  {
    broken: '39e86d8b1-parent',
    fixed: '39e86d8b1',
    requirement: 'config/target-exists',
    reason: /the target of pool worker does not exist/,
  },
  {
    broken: 'ca4fcd9e2-reverted',
    fixed: '7ff337a4f-rendering',
    requirement: 'config/renders-sources',
    reason: /has \/etc\/nlc\/a in another encoding than it declares/,
  },
  {
    broken: '3dfa32604-reverted',
    fixed: '7ff337a4f-units',
    requirement: 'config/host-matches',
    reason: /reports Done, but has kdump\.service disabled/,
  },
  {
    broken: '2c8862134-reverted',
    fixed: '7ff337a4f-hosts',
    requirement: 'config/updates-any-host',
    reason: /rhel-1 stayed Degraded/,
  },
  {
    broken: 'd54b9b4b2-reverted',
    fixed: '7ff337a4f-hosts',
    requirement: 'config/updates-any-host',
    reason: /rhcos-1 stayed Degraded/,
  },
  {
    broken: 'fd094b028-reverted',
    fixed: '7ff337a4f-failure',
    requirement: 'config/failure-rolls-back',
    reason: /it has other content in \/etc\/systemd\/system\/nlc-a\.service$/,
  },
  {
    broken: '88c2defe0-reverted',
    fixed: '7ff337a4f-status-reporting',
    requirement: 'config/failure-rolls-back',
    reason: /it has other content in \/etc\/nlc\/a/,
  },
  {
    broken: 'ca29a6eb8',
    fixed: '1c4cd6ede',
    requirement: 'drain/drain-ack-true',
    reason: /worker-1 was acknowledged as drained while it was schedulable/,
  },
  {
    broken: '3f64f67b-parent',
    fixed: '3f64f67b',
    requirement: 'drain/stays-released',
    reason: /worker-1 was tainted medik8s\.io\/drain:NoSchedule after its release/,
  },
];
