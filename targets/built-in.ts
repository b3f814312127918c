import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { packageRoot } from '../helpers/system/package.js';
import { SetupError, suggestion } from '../helpers/system/setup-error.js';

export function builtInTargets(): Map<string, string> {
  const openshift = join(packageRoot, 'targets', 'openshift');
  const files = readdirSync(openshift).filter((file) => file.endsWith('.yaml'));
  return new Map([
    ['reference', join(packageRoot, 'targets', 'reference', 'reference.yaml')],
    ...files.map((file): [string, string] => [basename(file, '.yaml'), join(openshift, file)]),
  ]);
}

/** The file of a built-in target, or else the path itself, taken from `folder`. */
export function locateTarget(name: string, folder = '.'): string {
  const builtIn = builtInTargets();
  const path = builtIn.get(name) ?? (folder === '.' ? name : resolve(folder, name));
  if (existsSync(path)) return path;
  if (/\/|\.(ya?ml|json)$/.test(name)) throw new SetupError(`The target file ${path} does not exist.`);
  throw new SetupError(`${name} is neither a built-in target nor a file. ${suggestion(name, [...builtIn.keys()])}`);
}
