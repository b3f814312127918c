import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { z } from 'zod';
import { SetupError } from '../system/setup-error.js';
import { eventSchema, headerSchema, historyVersion } from './events.js';
import { History } from './history.js';

export const maxLineBytes = 1024 * 1024;
export const maxHistoryBytes = 256 * 1024 * 1024;

/** Parses stored JSON. `where` names the file, and the line if it has several. */
export function parseStored<T>(schema: z.ZodType<T>, json: string, where: string, newestVersion?: number): T {
  const damaged = (why: string): SetupError =>
    new SetupError(`${where} is damaged: ${why}. Restore it from a copy, or run again.`);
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
export function readStored(path: string): Buffer {
  const stats = lstatSync(path);
  if (!stats.isFile()) throw new SetupError(`${path} is not a regular file. Restore it from a copy, or run again.`);
  if (stats.size > maxHistoryBytes + 2 * maxLineBytes)
    throw new SetupError(`${path} is larger than the limit of ${maxHistoryBytes} bytes for a history.`);
  return readFileSync(path);
}

/** Undefined when the run was cut off before it wrote the header. */
export function readHistory(path: string, warn: (message: string) => void): History | undefined {
  const lines = readStored(path).toString().split('\n');
  const cutOff = lines.pop() !== '';
  if (cutOff)
    warn(`${path} is cut off in line ${lines.length + 1}. It keeps the failures that it proves, and passes nothing.`);
  const tooLong = lines.findIndex((line) => Buffer.byteLength(line) > maxLineBytes);
  if (tooLong >= 0)
    throw new SetupError(`${path}:${tooLong + 1} is longer than the limit of ${maxLineBytes} bytes for a line.`);
  const [first, ...rest] = lines;
  if (first === undefined) return undefined;
  const header = parseStored(headerSchema, first, `${path}:1`, historyVersion);
  const events = rest.map((line, seq) => {
    const where = `${path}:${seq + 2}`;
    const event = parseStored(eventSchema, line, where);
    if (event.seq !== seq)
      throw new SetupError(`${where} is damaged: it holds event ${event.seq}, where ${seq} belongs.`);
    return event;
  });
  // Whatever follows an end, the history did not end there.
  return new History(header, cutOff ? events.filter(({ type }) => type !== 'end') : events);
}
