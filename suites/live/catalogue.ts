import type { LiveScenario } from '../../helpers/live/live-scenario.js';
import {
  adminCordon,
  budgetBlocks,
  machinesComeAndGo,
  machinesJoin,
  machinesLeave,
  writesRefused,
} from './own-pool.js';
import { proxyChangedAndReverted } from './proxy.js';
import { keyRotated } from './windows.js';

/** In the order in which they run. The key goes before the proxy, whose change reboots the Windows nodes. */
export const liveScenarios: LiveScenario[] = [
  machinesJoin,
  writesRefused,
  budgetBlocks,
  adminCordon,
  machinesComeAndGo,
  keyRotated,
  proxyChangedAndReverted,
  machinesLeave,
];

/** Nothing can be held on a live cluster, so these can fail there and never pass. */
export const watchedLive: Record<string, LiveScenario['consent']> = {
  'drain/host-waits': undefined,
  'scale/done-means-idle': undefined,
  'scale/removal-never-degrades': undefined,
  'windows/one-at-a-time': 'key',
};

/** What `nlc observe` judges. Any upgrade gives these their witness. */
export const observed = ['drain/uncordon-ack-true', 'drain/drain-ack-true', 'drain/max-unavailable'];

/** What it reports only when broken. A text says who else could have broken it, which makes that inconclusive. */
export const watchedByObserve: Record<string, string | undefined> = {
  'proxy/paused-holds': undefined,
  'scale/removal-never-degrades': 'the removal may not have been the cause',
  'drain/respects-budgets': 'anyone may delete a pod',
  'drain/keeps-admin-cordon': 'an administrator may have lifted the cordon',
  'drain/recordons': 'the uncordon may have come too late to be seen',
  'windows/one-at-a-time': 'anyone may delete a Machine',
};
