import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Layers } from './layers.js';
import { fill } from './placeholders.js';
import { asPath, type Variables } from './variables.js';

/** The paths under a target file's `digests`, each by the text that the file gives for it. */
export function furtherFiles(layers: Layers, variables: Variables): Record<string, string> {
  const { digests = [] } = layers.content;
  variables.require(digests, ['digests']);
  const folder = layers.folderOf(['digests']);
  const entries = digests.map((entry, index) => {
    const path = resolve(folder, asPath(fill(entry, variables.values), folder));
    if (!existsSync(path))
      throw layers.error(['digests', index], `${entry} does not exist. Build it, or correct its path.`);
    return [entry, path] as const;
  });
  return Object.fromEntries(entries);
}
