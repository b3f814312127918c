import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { packageRoot } from '../helpers/system/package.js';
import { SetupError, suggestion } from '../helpers/system/setup-error.js';

export function builtInTargets(): Map<string, string> {
  const folders = ['reference', 'openshift', 'others'].map((name) => join(packageRoot, 'targets', name));
  const files = folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file)));
  const named = files.filter((file) => file.endsWith('.yaml')).map((file) => [basename(file, '.yaml'), file] as const);
  return new Map(named.sort(([a], [b]) => Number(b === 'reference') - Number(a === 'reference')));
}

/** The file of a built-in target, or else the path itself, taken from `folder`. */
export function locateTarget(name: string, folder = '.'): string {
  const builtIn = builtInTargets();
  const path = builtIn.get(name) ?? (folder === '.' ? name : resolve(folder, name));
  if (existsSync(path)) return path;
  if (/\/|\.(ya?ml|json)$/.test(name)) throw new SetupError(`The target file ${path} does not exist.`);
  throw new SetupError(`${name} is neither a built-in target nor a file. ${suggestion(name, [...builtIn.keys()])}`);
}
