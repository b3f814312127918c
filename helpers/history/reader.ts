import { closeSync, fstatSync, lstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { digestOfFile } from '../system/chunks.js';
import { SetupError } from '../system/setup-error.js';
import { eventSchema, type Header, headerSchema, type HistoryEvent, historyVersion } from './events.js';
import { History } from './history.js';
import { excessOf } from './stored-json.js';

const newline = 10;

export const maxLineBytes = 1024 * 1024;
export const maxHistoryBytes = 256 * 1024 * 1024;

/** Parses stored JSON. `where` names the file, and the line if it has several. */
export function parseStored<T>(schema: z.ZodType<T>, json: string, where: string, newestVersion?: number): T {
  const damaged = (why: string): SetupError =>
    new SetupError(`${where} is damaged: ${why}. Restore it from a copy, or run again.`);
  const excess = excessOf(json);
  if (excess) throw damaged(excess);
  let value: unknown;
  try {
    value = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch {
    throw damaged('it is not JSON');
  }
  const version = (value as { version?: unknown } | null)?.version;
  if (newestVersion !== undefined && typeof version === 'number' && version > newestVersion) {
    throw new SetupError(
      `${where} has format version ${version}, and this nlc reads up to ${newestVersion}. Upgrade nlc.`,
    );
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw damaged([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '));
}

/** Whether a saved run has this folder. It throws if a link stands on the way, which could lead anywhere. */
export function hasOwnFolder(run: string, path: string): boolean {
  let folder = run;
  return path
    .split('/')
    .filter(Boolean)
    .every((name) => {
      const stats = lstatSync((folder = join(folder, name)), { throwIfNoEntry: false });
      if (stats && !stats.isDirectory())
        throw new SetupError(
          `${folder} is a link or a file, where a run has a folder. Put the folder itself there, or run again.`,
        );
      return stats !== undefined;
    });
}

/** A saved run may come from a stranger, so a link or a device in it is not followed. */
function assertStored(path: string): void {
  const stats = lstatSync(path);
  if (!stats.isFile()) throw new SetupError(`${path} is not a regular file. Restore it from a copy, or run again.`);
  if (stats.size > maxHistoryBytes + 2 * maxLineBytes)
    throw new SetupError(`${path} is larger than the limit of ${maxHistoryBytes} bytes for a history.`);
}

export function readStored(path: string): Buffer {
  assertStored(path);
  return readFileSync(path);
}

/** `use` gets a function that reads up to `length` bytes from a position, and the file's size. */
export function withStored<T>(
  path: string,
  use: (read: (position: number, length: number) => Buffer, size: number) => T,
): T {
  assertStored(path);
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    return use((position, length) => {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - position)));
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
    }, size);
  } finally {
    closeSync(file);
  }
}

/** The SHA-256 of a stored file, which is never in memory whole. */
export function digestOfStored(path: string): string {
  assertStored(path);
  return digestOfFile(path);
}

/** Holds only a part of the file at a time. Returns whether a last line was cut off, which is not visited. */
export function forEachLine(path: string, visit: (line: string, number: number) => void): boolean {
  return withStored(path, (read) => {
    for (let [position, number] = [0, 1]; ;) {
      const part = read(position, maxLineBytes + 1);
      let start = 0;
      for (let end; (end = part.indexOf(newline, start)) >= 0; start = end + 1)
        visit(part.toString('utf8', start, end), number++);
      if (start === 0 && part.length <= maxLineBytes) return part.length > 0;
      if (start === 0)
        throw new SetupError(`${path}:${number} is longer than the limit of ${maxLineBytes} bytes for a line.`);
      position += start;
    }
  });
}

/** Undefined when the run was cut off before it wrote the header. */
export function readHistory(path: string, warn: (message: string) => void): History | undefined {
  let header: Header | undefined;
  const events: HistoryEvent[] = [];
  const cutOff = forEachLine(path, (line, number) => {
    const where = `${path}:${number}`;
    if (!header) return void (header = parseStored(headerSchema, line, where, historyVersion));
    const event = parseStored(eventSchema, line, where);
    if (event.seq !== events.length)
      throw new SetupError(`${where} is damaged: it holds event ${event.seq}, where ${events.length} belongs.`);
    events.push(event);
  });
  const cutLine = header ? events.length + 2 : 1;
  if (cutOff) warn(`${path} is cut off in line ${cutLine}. It keeps the failures that it proves, and passes nothing.`);
  // Whatever follows an end, the history did not end there.
  return header && new History(header, cutOff ? events.filter(({ type }) => type !== 'end') : events);
}
