import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import nodeModule from 'node:module';
import { extname } from 'node:path';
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

/** Node 20 cannot read TypeScript, and later ones only a part of it. None knows an extension in capitals. */
async function importCompiled(path: string): Promise<unknown> {
  compiler ??= Promise.all([import('jiti'), import(entryPoint) as Promise<unknown>]).then(([{ createJiti }, api]) =>
    createJiti(import.meta.url, {
      fsCache: false,
      interopDefault: false,
      tryNative: false,
      virtualModules: { [packageName]: api },
    }),
  );
  const [jiti, ext] = [await compiler, extname(path).toLowerCase()];
  if (path.endsWith(ext)) return jiti.import(path);
  return jiti.evalModule(readFileSync(path, 'utf8'), { filename: path, ext, async: true, forceTranspile: true });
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
    // Node would put U+FFFD in the place of what it cannot read, or complain of a token.
    if (!isUtf8(readFileSync(path))) throw new Error('it is not UTF-8 text. Save it as UTF-8.');
    const loaded: unknown = await (/\.([cm]?ts|[CM]?[JT]S)$/.test(path)
      ? importCompiled(path)
      : import(pathToFileURL(path).href));
    return (loaded as { default?: unknown }).default;
  } catch (error) {
    throw new SetupError(whyNotLoaded(error, file, path));
  }
}
