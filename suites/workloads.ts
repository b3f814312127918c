import type { Workload } from '../helpers/explore/workload.js';
import { rollout } from './drain/workload.js';
import { revertAndReplace } from './proxy/workload.js';
import { upAndDown } from './scale/workload.js';
import { rotation } from './windows/workload.js';

/** What `nlc explore` disturbs: one for each suite. */
export const workloads: Workload[] = [rollout, upAndDown, revertAndReplace, rotation];
