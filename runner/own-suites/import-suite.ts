import { spawnSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import nodeModule from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Jiti } from 'jiti';
import { messageOf, SetupError } from '../../helpers/system/setup-error.js';
import { entryPoint, packageName, resolve } from './resolve-hook.js';

let hooked = false;

function offerApi(): void {
  if (hooked) return;
  hooked = true;
  // Node 22.15 brought registerHooks, which takes the place of register.
  const { registerHooks } = nodeModule as { registerHooks?: (hooks: { resolve: typeof resolve }) => void };
  if (registerHooks) registerHooks({ resolve });
  else nodeModule.register('./resolve-hook.js', import.meta.url);
}

let compiler: Promise<Jiti> | undefined;

/** Node 20 cannot read TypeScript, and later ones only a part of it. */
async function importTypeScript(path: string): Promise<unknown> {
  compiler ??= Promise.all([import('jiti'), import(entryPoint) as Promise<unknown>]).then(([{ createJiti }, api]) =>
    createJiti(import.meta.url, {
      fsCache: false,
      interopDefault: false,
      tryNative: false,
      virtualModules: { [packageName]: api },
    }),
  );
  return (await compiler).import(path);
}

function lineOf(error: unknown, path: string): string | undefined {
  const lineIn = (text: string, name: string): string | undefined => text.split(`${name}:`)[1]?.match(/^\d+/)?.[0];
  const thrownAt =
    error instanceof Error
      ? (lineIn(error.stack ?? '', pathToFileURL(path).href) ?? lineIn(error.stack ?? '', path))
      : undefined;
  if (thrownAt !== undefined || !(error instanceof SyntaxError)) return thrownAt;
  // import() does not tell where a syntax error is.
  return lineIn(spawnSync(process.execPath, ['--check', path], { encoding: 'utf8' }).stderr, path);
}

function whyNotLoaded(error: unknown, file: string, path: string): string {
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
    const loaded: unknown = await (/\.[cm]?ts$/.test(path) ? importTypeScript(path) : import(pathToFileURL(path).href));
    return (loaded as { default?: unknown }).default;
  } catch (error) {
    throw new SetupError(whyNotLoaded(error, file, path));
  }
}
