import { join } from 'node:path';
import { readStored, withStored } from '../helpers/history/reader.js';
import { historyFile, type SavedRun, scenarioFolder, scenarioPath } from '../helpers/history/saved-run.js';
import type { PageLog } from './page/model.js';

/** What one scenario's logs may add to a page, in all. */
const budgetBytes = 2 * 1024 * 1024;

export interface Log {
  name: string;
  text: string;
  gap?: PageLog['gap'];
}

const endLines = 8;
const longestEndLine = 300;
const endBytes = 256 * 1024;

/** For a story. A target that retries says the same again and again, and that counts once. */
export function lastLines(content: Buffer): string[] {
  const lines = content.subarray(-endBytes).toString().split(/\r?\n/);
  return lines
    .filter((line, index) => line.trim() !== '' && line !== lines[index + 1])
    .slice(-endLines)
    .map((line) => (line.length > longestEndLine ? `${line.slice(0, longestEndLine)}…` : line));
}

type Read = (position: number, length: number) => Buffer;

function endsOf(read: Read, size: number, name: string, maxBytes: number): string {
  if (size <= maxBytes) return read(0, size).toString();
  const gap = `\n[${size - maxBytes} bytes are left out here. ${name} in the scenario's folder has them.]\n`;
  const half = Math.floor(maxBytes / 2);
  return read(0, half).toString() + gap + read(size - half, half).toString();
}

/** The start and the end, when the whole is too long. */
export function excerpt(content: Buffer, name: string, maxBytes = budgetBytes): string {
  return endsOf((position, length) => content.subarray(position, position + length), content.length, name, maxBytes);
}

function newlinesIn(content: Buffer): number {
  let count = 0;
  for (let at = content.indexOf('\n'); at >= 0; at = content.indexOf('\n', at + 1)) count += 1;
  return count;
}

/** Of `excerpt`, whose note follows the line in which it breaks off. */
function gapIn(content: Buffer, maxBytes: number): Log['gap'] {
  if (content.length <= maxBytes) return undefined;
  const line = newlinesIn(content.subarray(0, maxBytes / 2)) + 2;
  return { line, shift: newlinesIn(content.subarray(0, -maxBytes / 2)) - line };
}

export function logsOf({ folder, digests }: SavedRun, scenario: string): Log[] {
  const prefix = `${scenarioPath(scenario)}/`;
  const files = Object.keys(digests).filter((file) => file.startsWith(prefix) && file.endsWith('.log'));
  const share = 2 * Math.ceil(budgetBytes / files.length / 2);
  return files.map((file) => {
    const name = file.slice(prefix.length);
    const content = readStored(join(folder, file));
    return { name, text: excerpt(content, name, share), gap: gapIn(content, share) };
  });
}

/** The history and the logs of a scenario, if it ran. */
export function attachmentsOf(run: SavedRun, scenario: string): Log[] {
  if (!run.histories.has(scenario)) return [];
  const path = join(scenarioFolder(run.folder, scenario), historyFile);
  const text = withStored(path, (read, size) => endsOf(read, size, historyFile, budgetBytes));
  return [{ name: historyFile, text }, ...logsOf(run, scenario)];
}
