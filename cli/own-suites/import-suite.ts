import { spawnSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import nodeModule from 'node:module';
import { pathToFileURL } from 'node:url';
import { messageOf, SetupError } from '../../helpers/errors/setup-error.js';
import { resolve } from './resolve-hook.js';

let hooked = false;

function offerApi(): void {
  if (hooked) return;
  hooked = true;
  // Node 22.15 brought registerHooks, which takes the place of register.
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: { resolve: typeof resolve }) => void };
  if (registerHooks) registerHooks({ resolve });
  else nodeModule.register('./resolve-hook.js', import.meta.url);
}

function lineOf(error: unknown, path: string): string | undefined {
  const lineIn = (text: string, name: string): string | undefined => text.split(`${name}:`)[1]?.match(/^\d+/)?.[0];
  const thrownAt = error instanceof Error ? lineIn(error.stack ?? '', pathToFileURL(path).href) : undefined;
  if (thrownAt !== undefined || !(error instanceof SyntaxError)) return thrownAt;
  // import() does not tell where a syntax error is.
  return lineIn(spawnSync(process.execPath, ['--check', path], { encoding: 'utf8' }).stderr, path);
}

function whyNotLoaded(error: unknown, file: string, path: string): string {
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_UNKNOWN_FILE_EXTENSION')
    return `${file}: ${messageOf(error)}. A suite is a JavaScript module. Compile TypeScript first, or use Node.js 22.18 or later.`;
  const where = [file, lineOf(error, path)].filter(Boolean).join(':');
  return `${where}: the suite cannot be loaded: ${messageOf(error)}`;
}

/** Runs a user's file, and returns its default export. */
export async function importSuite(file: string): Promise<unknown> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new SetupError(`The suite ${file} ${stats ? 'is not a file' : 'does not exist'}. Correct --suite.`);
  const path = realpathSync(file);
  offerApi();
  try {
    return ((await import(pathToFileURL(path).href)) as { default?: unknown }).default;
  } catch (error) {
    throw new SetupError(whyNotLoaded(error, file, path));
  }
}
