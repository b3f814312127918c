import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { isHarness, type Member, processTree } from './process-tree.js';

export interface Cost {
  seconds: number;
  /** The peak of the whole process tree. */
  megabytes: number;
  /** The peak of nlc and its workers, without control planes and targets. */
  harnessMegabytes: number;
}

const projectFolder = fileURLToPath(new URL('../..', import.meta.url));
// Reading the memory maps of a control plane takes CPU time from the run.
const sampleMs = 1000;

const total = (members: Member[]): number => members.reduce((sum, { megabytes }) => sum + megabytes, 0);

/** Runs a command in the project's folder. It must succeed: the cost of a run that went wrong says nothing. */
export async function costOf(program: string, ...args: string[]): Promise<Cost> {
  const peaks = { megabytes: 0, harnessMegabytes: 0 };
  const child = execa(program, args, { cwd: projectFolder });
  const sampler = setInterval(() => {
    const tree = child.pid === undefined ? [] : processTree(child.pid);
    peaks.megabytes = Math.max(peaks.megabytes, total(tree));
    peaks.harnessMegabytes = Math.max(peaks.harnessMegabytes, total(tree.filter(isHarness)));
  }, sampleMs);
  const { durationMs } = await child.finally(() => clearInterval(sampler));
  return { seconds: durationMs / 1000, ...peaks };
}

export const costOfNlc = (...args: string[]): Promise<Cost> => costOf(process.execPath, 'bin/nlc.js', ...args);
