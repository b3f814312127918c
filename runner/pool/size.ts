import { availableParallelism, cpus, freemem, totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Target } from '../../targets/target.js';

const bytesPerJob = 800 * 1024 * 1024;
const slowSettleMs = 5000;
const mostAtFirst = 8;
const scenariosPerBoot = 3;
const lookMs = 1000;
// With less to spare, a burst of one scenario would be another's stall.
const idleCoresToGrow = 0.6;

/** The machine's, or the container's. */
const memory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** How many jobs play at a time without `--jobs`, before the machine has shown that it has room for more. */
export function defaultJobs(targets: Target[], jobCount: number): number {
  // A slow target mostly waits, so more of its scenarios fit on a core.
  const slow = targets.some(({ roles }) => Object.values(roles).some(({ timing }) => timing.settleMs >= slowSettleMs));
  const cores = availableParallelism();
  // A boot costs as much as a few quick scenarios, so a short run boots only on cores that would be idle.
  const worthBooting = Math.max(cores - 1, Math.ceil(jobCount / scenariosPerBoot));
  const useful = slow ? mostAtFirst : Math.min(cores + 1, worthBooting, mostAtFirst);
  return Math.max(1, Math.min(useful, Math.floor(memory() / bytesPerJob) - 1));
}

/** The CPU time that the whole machine has used. */
export const busyMs = (): number =>
  cpus().reduce((sum, { times: { user, nice, sys, irq } }) => sum + user + nice + sys + irq, 0);

export interface CpuReading {
  ms: number;
  busyMs: number;
}

export const readCpu = (): CpuReading => ({ ms: performance.now(), busyMs: busyMs() });

/** Whether the cores were idle enough on average since each of the readings. */
export function hasIdleCpu(cores: number, readings: CpuReading[], now: CpuReading): boolean {
  return readings.every((from) => cores - (now.busyMs - from.busyMs) / (now.ms - from.ms) >= idleCoresToGrow);
}

/** Watches the machine for a moment, and says whether it had the CPU and the memory for one more job. */
export async function hasRoom(...earlier: CpuReading[]): Promise<boolean> {
  const last = readCpu();
  await sleep(lookMs, undefined, { ref: false });
  // A quarter of the memory stays the user's.
  const spareBytes = Math.min(freemem(), process.availableMemory()) - memory() / 4;
  return hasIdleCpu(availableParallelism(), [...earlier, last], readCpu()) && spareBytes >= bytesPerJob;
}
