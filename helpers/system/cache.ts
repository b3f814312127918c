import { lstatSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { isWritable } from './disk.js';
import { SetupError } from './setup-error.js';

/** Empty for a user id that has no account. */
export function home(): string {
  try {
    return homedir();
  } catch {
    return '';
  }
}

export function cacheFolder(): string {
  const usual = resolve(
    process.env.NLC_CACHE || join(process.env.XDG_CACHE_HOME || join(home() || '/', '.cache'), 'nlc'),
  );
  if (isWritable(usual)) return usual;
  // A read-only home, as in Prow. Others can write to the temporary folder, and could plant programs there.
  const fallback = resolve(tmpdir(), `nlc-cache-${process.getuid?.()}`);
  if (isWritable(fallback) && lstatSync(fallback).isDirectory() && lstatSync(fallback).uid === process.getuid?.())
    return fallback;
  throw new SetupError(
    `Neither ${usual} nor ${fallback} can hold the control plane. Set NLC_CACHE to a folder of your own.`,
  );
}
