// Paths under a folder that stands for `/`, and whose links are not ours.
import { lstatSync, readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const mostLinks = 40;

/** The path with its links followed as they would be under chroot, so that none leads out. It need not exist. */
export function resolveInside(root: string, path: string): string {
  let resolved = '/';
  let links = 0;
  for (const left = path.split('/'); left.length > 0;) {
    const next = join(resolved, left.shift() ?? '');
    if (!lstatSync(join(root, next), { throwIfNoEntry: false })?.isSymbolicLink()) resolved = next;
    else {
      if ((links += 1) > mostLinks) throw new Error(`the links at ${path} form a loop`);
      const target = readlinkSync(join(root, next));
      if (target.startsWith('/')) resolved = '/';
      left.unshift(...target.split('/'));
    }
  }
  return resolved;
}

/** Where the entry itself lies on this machine, even if it is a link. */
export function entryInside(root: string, path: string): string {
  const clean = join('/', path);
  return join(root, resolveInside(root, dirname(clean)), basename(clean));
}
