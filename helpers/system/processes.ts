import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

interface Status {
  parent: number;
  session: number;
  birth: string;
}

/** Undefined when the process is gone. */
function statusOf(pid: number): Status | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ');
    if (fields[0] === 'Z') return undefined;
    return { parent: Number(fields[1]), session: Number(fields[3]), birth: fields[19] ?? '' };
  } catch {
    return undefined;
  }
}

function allPids(): number[] {
  return process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Number.isInteger) : [];
}

/** Tells a process from a later one with the same id. Undefined when it is gone. */
export function birthOf(pid: number): string | undefined {
  if (process.platform === 'linux') return statusOf(pid)?.birth;
  try {
    // Every process must get the same text, whatever its own time zone and language.
    const env = { ...process.env, TZ: 'UTC', LC_ALL: 'C' };
    return execFileSync('ps', ['-o', 'lstart=', '-p', String(pid)], { env }).toString();
  } catch {
    return undefined;
  }
}

/** On Linux only. */
export function childOf(parent: number): number | undefined {
  return allPids().find((pid) => statusOf(pid)?.parent === parent);
}

/** The detached processes that work in exactly this folder. On Linux only. */
export function sessionLeadersIn(folder: string): number[] {
  return allPids().filter((pid) => {
    try {
      return statusOf(pid)?.session === pid && readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  });
}
