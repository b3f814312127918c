import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../../helpers/errors/setup-error.js';
import { packageRoot } from '../../helpers/system/package.js';
import { plain, shellLine } from '../../reports/terminal/text.js';

export function init(file: string): void {
  if (lstatSync(file, { throwIfNoEntry: false }))
    throw new SetupError(`${file} exists, and is left as it is. Name another file: nlc init FILE`);
  if (!/\.ya?ml$/i.test(file))
    throw new SetupError(`nlc init writes YAML. Name a file that ends in .yaml, such as nlc.yaml.`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, readFileSync(join(packageRoot, 'targets', 'template.yaml')), { flag: 'wx' });
  const firstRun = ['nlc', 'run', '--target', file, '--set', 'controller=./PROGRAM', '--only', 'drain/recordons'];
  const lines = [
    `Wrote ${file}. Give your controller's arguments there, then judge one requirement:`,
    `  ${shellLine(firstRun)}`,
    `What a controller must do: ${join(packageRoot, 'docs', 'protocol.md')}`,
  ];
  console.log(lines.map(plain).join('\n'));
}
