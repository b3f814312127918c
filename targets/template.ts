import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../helpers/system/package.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { templateFromManifests } from './template-from-manifests.js';

const template = (name: string): string => readFileSync(join(packageRoot, 'targets', name), 'utf8');

/** A commented target file to start from. It never replaces one. With manifests, its roles are taken from them. */
export function writeTemplate(file: string, manifests: string[] = [], dialect = false): void {
  if (lstatSync(file, { throwIfNoEntry: false }))
    throw new SetupError(`${file} exists, and is left as it is. Name another file: nlc init FILE`);
  if (!/\.ya?ml$/i.test(file))
    throw new SetupError(`nlc init writes YAML. Name a file that ends in .yaml, such as nlc.yaml.`);
  const text =
    manifests.length > 0
      ? templateFromManifests(file, manifests)
      : template(dialect ? 'dialect-template.yaml' : 'template.yaml');
  const [, dialectPart = ''] =
    dialect && manifests.length > 0 ? template('dialect-template.yaml').split(/(?=\ndialect:)/) : [];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text + dialectPart, { flag: 'wx' });
}
