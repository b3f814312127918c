import { join } from 'node:path';
import { packageRoot } from '../../helpers/system/package.js';
import { plain, shellLine } from '../../reports/terminal/text.js';
import { writeTemplate } from '../../targets/template.js';

export function init(file: string, { manifests, dialect }: { manifests?: string[]; dialect?: boolean } = {}): void {
  writeTemplate(file, manifests, dialect);
  const program = manifests ? [] : ['--set', 'controller=./PROGRAM'];
  const firstRun = ['nlc', 'run', '--target', file, ...program, '--only', 'drain/recordons'];
  const lines = [
    `Wrote ${file}. ${manifests ? 'Check its roles and their images' : "Give your controller's arguments there"}, then judge one requirement:`,
    `  ${shellLine(firstRun)}`,
    `What a controller must do: ${join(packageRoot, 'docs', 'protocol.md')}`,
    dialect
      ? `How to describe its annotations or objects: ${join(packageRoot, 'docs', 'dialects.md')}`
      : "If it drains by annotations or objects of its own, and not OpenShift's, start with nlc init --dialect.",
  ];
  console.log(lines.map(plain).join('\n'));
}
