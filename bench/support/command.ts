import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { busyMs } from '../../runner/pool/size.js';
import type { Figure } from './figure.js';
import { isHarness, type Member, processTree } from './process-tree.js';

const parts = {
  apiServers: /\/kube-apiserver /,
  etcd: /\/etcd /,
  workers: /worker-main\.js/,
  nlc: /^\S*node .*bin\/nlc\.js/,
};

export interface Cost {
  seconds: number;
  /** The peak of the whole process tree. */
  megabytes: number;
  /** The peak of nlc and its workers, without control planes and targets. */
  harnessMegabytes: number;
  /** The CPU time of each part, and of the whole machine. The rest is that of the target, whose processes are brief. */
  cpuSeconds: Record<keyof typeof parts | 'all', number>;
}

const projectFolder = fileURLToPath(new URL('../..', import.meta.url));
// Reading the memory maps of a control plane takes CPU time from the run.
const sampleMs = 1000;

const total = (members: Member[]): number => members.reduce((sum, { megabytes }) => sum + megabytes, 0);

/** Runs a command in the project's folder. It must succeed: the cost of a run that went wrong says nothing. */
export async function costOf(program: string, ...args: string[]): Promise<Cost> {
  const peaks = { megabytes: 0, harnessMegabytes: 0 };
  const [lastSeen, busyBefore] = [new Map<number, Member>(), busyMs()];
  const child = execa(program, args, { cwd: projectFolder });
  const sampler = setInterval(() => {
    const tree = child.pid === undefined ? [] : processTree(child.pid);
    for (const member of tree) if (member.command) lastSeen.set(member.pid, member);
    peaks.megabytes = Math.max(peaks.megabytes, total(tree));
    peaks.harnessMegabytes = Math.max(peaks.harnessMegabytes, total(tree.filter(isHarness)));
  }, sampleMs);
  const { durationMs } = await child.finally(() => clearInterval(sampler));
  const cpuOf = (part: RegExp): number =>
    [...lastSeen.values()].reduce((sum, { command, cpuSeconds }) => sum + (part.test(command) ? cpuSeconds : 0), 0);
  const byPart = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, cpuOf(part)]));
  const cpuSeconds = { ...byPart, all: (busyMs() - busyBefore) / 1000 } as Cost['cpuSeconds'];
  return { seconds: durationMs / 1000, ...peaks, cpuSeconds };
}

export const costOfNlc = (...args: string[]): Promise<Cost> => costOf(process.execPath, 'bin/nlc.js', ...args);

/** Where a run's CPU time went. */
export function* profileOf({ cpuSeconds: { all, ...byPart } }: Cost): Iterable<Figure> {
  const rest = all - Object.values(byPart).reduce((sum, seconds) => sum + seconds);
  yield { what: '  CPU time', value: all, unit: 's' };
  for (const [name, seconds] of Object.entries({ ...byPart, rest }))
    yield { what: `    ${name}`, value: (100 * seconds) / all, unit: '%' };
}
