import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../helpers/system/package.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { templateFromManifests } from './template-from-manifests.js';

/** A commented target file to start from. It never replaces one. With manifests, its roles are taken from them. */
export function writeTemplate(file: string, manifests: string[] = []): void {
  if (lstatSync(file, { throwIfNoEntry: false }))
    throw new SetupError(`${file} exists, and is left as it is. Name another file: nlc init FILE`);
  if (!/\.ya?ml$/i.test(file))
    throw new SetupError(`nlc init writes YAML. Name a file that ends in .yaml, such as nlc.yaml.`);
  const text =
    manifests.length > 0
      ? templateFromManifests(file, manifests)
      : readFileSync(join(packageRoot, 'targets', 'template.yaml'));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { flag: 'wx' });
}
