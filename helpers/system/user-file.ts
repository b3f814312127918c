// The one place where a file that a user wrote becomes text.
import { closeSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import { messageOf, SetupError } from './setup-error.js';

export const maxFileBytes = 1024 * 1024;

export interface FileFormat {
  /** Such as `a target file`. */
  noun: string;
  /** What to do when the path names no file. */
  remedy: string;
  maxBytes?: number;
  /** It may also be a pipe or a device, such as `<(kubectl get …)` or /dev/null. */
  mayBeStream?: boolean;
}

/** Undefined where nothing is. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new SetupError(`${path} cannot be read: ${messageOf(error)}`);
  }
}

function firstBytes(path: string, count: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(count);
    let size = 0;
    for (let got = -1; got !== 0 && size < count; size += got) got = readSync(file, bytes, size, count - size, null);
    return bytes.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

/** Without a byte order mark, and with every line ending in `\n`. */
export function textOf(bytes: Buffer, name: string): string {
  // Windows PowerShell's > writes UTF-16.
  const mark = bytes.subarray(0, 2).toString('hex');
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  const notText = new SetupError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw notText;
  }
  if (text.includes('\0')) throw notText;
  return text.replace(/\r\n?/g, '\n');
}

/** A pipe gives its text only once. */
const streams = new Map<string, Buffer>();

export function readUserFile(path: string, { noun, remedy, maxBytes = maxFileBytes, mayBeStream }: FileFormat): string {
  const stats = statOf(path);
  if (!stats || !(mayBeStream ? !stats.isDirectory() : stats.isFile()))
    throw new SetupError(`${path} is not a file. ${remedy}`);
  let bytes: Buffer;
  try {
    if (stats.isFile()) bytes = firstBytes(path, Math.min(stats.size, maxBytes) + 1);
    else streams.set(path, (bytes = streams.get(path) ?? firstBytes(path, maxBytes + 1)));
  } catch (error) {
    throw new SetupError(`${path} cannot be read: ${messageOf(error)}`);
  }
  if (bytes.length > maxBytes)
    throw new SetupError(`${path} is larger than the limit of ${maxBytes} bytes for ${noun}.`);
  return textOf(bytes, path);
}
