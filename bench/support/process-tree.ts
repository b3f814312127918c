// The memory and CPU time of a process and its descendants, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

export interface Member {
  pid: number;
  command: string;
  /** The proportional set size, which counts a shared page once over all who share it. */
  megabytes: number;
  cpuSeconds: number;
}

/** nlc and its workers, and no control plane or target. */
export const isHarness = ({ command }: Member): boolean => /bin\/nlc\.js|worker-main\.js/.test(command);

/** Empty when the process has gone meanwhile. */
function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** In user and in kernel mode. Linux counts it in hundredths of a second. */
function cpuSecondsIn(stat: string): number {
  const [user = 0, kernel = 0] = stat.slice(stat.lastIndexOf(')')).split(' ').slice(12).map(Number);
  return (user + kernel) / 100;
}

export function processTree(root: number): Member[] {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid, parent: /^.*\) \S+ (\d+)/s.exec(procFile(pid, 'stat'))?.[1] }));
  const tree = [String(root)];
  for (const member of tree) for (const { pid, parent } of parents) if (parent === member) tree.push(pid);
  return tree.map((pid) => ({
    pid: Number(pid),
    command: procFile(pid, 'cmdline').replaceAll('\0', ' '),
    cpuSeconds: cpuSecondsIn(procFile(pid, 'stat')),
    megabytes: (Number(/^Pss:\s+(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) * 1024) / 1e6,
  }));
}
