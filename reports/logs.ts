import { join } from 'node:path';
import { readStored } from '../helpers/history/reader.js';
import { historyFile, type SavedRun, scenarioFolder, scenarioPath } from '../helpers/history/saved-run.js';

/** What one scenario's logs may add to a page, in all. */
const budgetBytes = 2 * 1024 * 1024;

export interface Log {
  name: string;
  text: string;
}

/** The start and the end, when the whole is too long. */
export function excerpt(content: Buffer, name: string, maxBytes = budgetBytes): string {
  if (content.length <= maxBytes) return content.toString();
  const gap = `\n[${content.length - maxBytes} bytes are left out here. ${name} in the scenario's folder has them.]\n`;
  return content.subarray(0, maxBytes / 2).toString() + gap + content.subarray(-maxBytes / 2).toString();
}

export function logsOf({ folder, digests }: SavedRun, scenario: string): Log[] {
  const prefix = `${scenarioPath(scenario)}/`;
  const files = Object.keys(digests).filter((file) => file.startsWith(prefix) && file.endsWith('.log'));
  const share = 2 * Math.ceil(budgetBytes / files.length / 2);
  return files.map((file) => {
    const name = file.slice(prefix.length);
    return { name, text: excerpt(readStored(join(folder, file)), name, share) };
  });
}

/** The history and the logs of a scenario, if it ran. */
export function attachmentsOf(run: SavedRun, scenario: string): Log[] {
  if (!run.histories.has(scenario)) return [];
  const history = readStored(join(scenarioFolder(run.folder, scenario), historyFile));
  return [{ name: historyFile, text: excerpt(history, historyFile) }, ...logsOf(run, scenario)];
}
