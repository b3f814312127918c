import { statfsSync } from 'node:fs';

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
