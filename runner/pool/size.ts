import { availableParallelism, totalmem } from 'node:os';
import type { Target } from '../../targets/target.js';

const bytesPerJob = 800 * 1024 * 1024;
const slowSettleMs = 5000;
const mostJobs = 8;
const scenariosPerBoot = 3;

/** How many jobs play at a time without `--jobs`. */
export function defaultJobs(targets: Target[], jobCount: number): number {
  // A slow target mostly waits, so more of its scenarios fit on a core.
  const slow = targets.some(({ roles }) => Object.values(roles).some(({ timing }) => timing.settleMs >= slowSettleMs));
  const cores = availableParallelism();
  // A boot costs as much as a few quick scenarios, so a short run boots only on cores that would be idle.
  const worthBooting = Math.max(cores - 1, Math.ceil(jobCount / scenariosPerBoot));
  const useful = slow ? mostJobs : Math.min(cores + 1, worthBooting, mostJobs);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(useful, Math.floor(memory / bytesPerJob) - 1));
}
