import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  lchownSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Scratch } from '../system/scratch.js';

const nobody = 65534;

/** Whom a sandbox runs as, if not as this user. Root inside a user namespace that root made is still root to files. */
export const sandboxUser: { uid: number; gid: number } | undefined =
  process.getuid?.() === 0 ? { uid: nobody, gid: nobody } : undefined;

function walk(path: string, visit: (path: string) => void): void {
  visit(path);
  if (lstatSync(path).isDirectory()) for (const name of readdirSync(path)) walk(join(path, name), visit);
}

export function handOver(folder: string): void {
  if (sandboxUser) walk(folder, (path) => lchownSync(path, nobody, nobody));
}

function isOpenToAll(path: string): boolean {
  const { mode } = statSync(path);
  const needed = mode & 0o100 ? 0o001 : 0o004;
  return (mode & needed) !== 0 && (path === '/' || isOpenToAll(dirname(path)));
}

/** A project's folder may hold the socket of an editor or of git. */
const isCopyable = (path: string): boolean => !lstatSync(path).isSocket() && !lstatSync(path).isFIFO();

export const needsCopy = (path: string): boolean => sandboxUser !== undefined && !isOpenToAll(realpathSync(path));

/** The path itself, or a copy where the sandbox's user could not reach it, as under /root. */
export function reachable(path: string, scratch: Scratch): string {
  const real = realpathSync(path);
  if (!needsCopy(real)) return real;
  const folder = join(scratch.path, `copy-${createHash('sha256').update(real).digest('hex').slice(0, 16)}`);
  if (!existsSync(folder)) {
    const staging = mkdtempSync(`${folder}-`);
    cpSync(real, join(staging, 'content'), { recursive: true, verbatimSymlinks: true, filter: isCopyable });
    handOver(staging);
    chmodSync(staging, 0o500);
    try {
      renameSync(staging, folder);
    } catch {
      // Another worker was quicker.
    }
  }
  return join(folder, 'content');
}
