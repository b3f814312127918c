import { accessSync, constants, mkdirSync, statfsSync, statSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';

// A write fails before the last block is taken, and what failed may have been removed again.
const fewestBytes = 4 * 1024 * 1024;
const fewestFiles = 16;

export function isNearlyFull(folder: string, neededBytes = fewestBytes): boolean {
  try {
    const { blocks, bfree, bavail, bsize, files, ffree } = statfsSync(folder);
    const free = (process.getuid?.() === 0 ? bfree : bavail) * bsize;
    // Some file systems count neither blocks nor files.
    return (blocks > 0 && free < neededBytes) || (files > 0 && ffree < fewestFiles);
  } catch {
    return false;
  }
}

export function isOutOfSpace(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** Removes a file or a link, if there is one. In Node 24.12 `rmSync` leaves a link alone. */
export function removeFile(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** With its parents. Node's recursive way reports a read-only disk as ENOENT, and never returns under /proc. */
export function makeFolder(path: string, mode?: number): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, mode);
  } catch (error) {
    // Another run may have made it meanwhile.
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

const refusals: Record<string, string> = {
  EROFS: 'its disk is read-only',
  EACCES: 'this user may not write there',
  EPERM: 'this user may not write there',
};

/** In plain words, if the error is a write that was not allowed. */
export function whyReadOnly(error: unknown): string | undefined {
  const { code = '', syscall = '' } = (error ?? {}) as NodeJS.ErrnoException;
  return /^(mkdir|mkdtemp|open|unlink|rm|rmdir|access|copyfile)$/.test(syscall) ? refusals[code] : undefined;
}

/** Makes the folder if it is missing. */
export function isWritable(folder: string): boolean {
  try {
    makeFolder(folder, 0o700);
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
