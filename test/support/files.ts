import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { newFolder } from './nlc.js';

/** A new folder that holds these files. Those that start with #! can be run. */
export function folderWith(files: Record<string, string | Buffer>) {
  const folder = newFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: String(content.slice(0, 2)) === '#!' ? 0o755 : 0o644 });
  }
  return folder;
}

/** A target file. The given lines start at line 3. */
export const targetFile = (...lines: string[]) => ['version: 1', 'name: mine', ...lines, ''].join('\n');

/** A line of a target file. */
export const controller = (command: string) => `roles: { controller: { command: ${command} } }`;
