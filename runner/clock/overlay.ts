import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { execa } from 'execa';
import { cacheFolder } from '../../helpers/system/cache.js';
import { findProgram } from '../../helpers/system/programs.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { addedFile, type RuntimeEdit, runtimeEdits } from './runtime-edits.js';

export interface OverlayOptions {
  /** The `go` command that will build the program. */
  go?: string;
  out?: string;
}

interface Toolchain {
  root: string;
  version: string;
  moduleCache: string;
}

/** Asked in the current folder, since a go.mod can choose another toolchain. */
async function toolchainOf(name: string): Promise<Toolchain> {
  const go = findProgram(name);
  if (!go) throw new SetupError(`The program ${name} was not found. Install Go, or name its go command with --go.`);
  const asked = await execa(go, ['env', 'GOROOT', 'GOVERSION', 'GOMODCACHE'], { reject: false, stdin: 'ignore' });
  const [root, version = '', moduleCache = ''] = asked.stdout.split('\n');
  if (asked.failed || !root || !existsSync(join(root, 'src', 'runtime')))
    throw new SetupError(`${go} env did not name a Go toolchain with its source. Check --go. ${asked.stderr}`.trim());
  return { root, version: version || 'of this toolchain', moduleCache };
}

function edited({ root, version }: Toolchain, { file, find, replace }: RuntimeEdit): string {
  const path = join(root, 'src', file);
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (text.match(find)?.length !== 1)
    throw new SetupError(
      `nlc does not recognise the runtime ${version}: ${path} is not as it expects. Build with a Go from 1.20 to 1.26, or run without --clock-rate.`,
    );
  return text.replace(find, replace);
}

/** Writes a file for `go build -overlay` from the toolchain's own files, and returns its path. */
export async function writeOverlay({ go = 'go', out }: OverlayOptions = {}): Promise<string> {
  const toolchain = await toolchainOf(go);
  const { root, moduleCache } = toolchain;
  if (moduleCache && root.startsWith(moduleCache + sep))
    throw new SetupError(
      `Go downloaded this toolchain into its module cache, where it allows no overlay. Copy ${root} to another folder, and use the bin/go there, for --go and for the build.`,
    );
  const files = [...runtimeEdits.map((edit) => ({ file: edit.file, text: edited(toolchain, edit) })), addedFile];
  const digest = createHash('sha256')
    .update(JSON.stringify([root, files]))
    .digest('hex');
  const folder = resolve(out ?? join(cacheFolder(), `overlay-${digest.slice(0, 12)}`));
  const overlay = join(folder, 'overlay.json');
  if (out !== undefined && existsSync(overlay) && !readFileSync(overlay, 'utf8').includes(addedFile.file))
    throw new SetupError(`${overlay} was not written by nlc. Name another folder with --out.`);
  mkdirSync(folder, { recursive: true });
  const replacements = files.map(({ file, text }): [string, string] => {
    // With the ending .go, `go build ./...` would take a folder inside the user's module for a package.
    const copy = join(folder, `nlc-${file.replace('/', '-')}.txt`);
    writeFileSync(copy, text);
    return [join(root, 'src', file), copy];
  });
  writeFileSync(overlay, `${JSON.stringify({ Replace: Object.fromEntries(replacements) }, null, 2)}\n`);
  return overlay;
}
