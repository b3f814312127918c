import { join } from 'node:path';
import { packageRoot } from '../../helpers/system/package.js';
import { plain, shellLine } from '../../reports/terminal/text.js';
import { writeTemplate } from '../../targets/template.js';

export function init(file: string, { manifests }: { manifests?: string[] } = {}): void {
  writeTemplate(file, manifests);
  const program = manifests ? [] : ['--set', 'controller=./PROGRAM'];
  const firstRun = ['nlc', 'run', '--target', file, ...program, '--only', 'drain/recordons'];
  const lines = [
    `Wrote ${file}. ${manifests ? 'Check its roles and their images' : "Give your controller's arguments there"}, then judge one requirement:`,
    `  ${shellLine(firstRun)}`,
    `What a controller must do: ${join(packageRoot, 'docs', 'protocol.md')}`,
  ];
  console.log(lines.map(plain).join('\n'));
}
