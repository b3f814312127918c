import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../helpers/system/package.js';

const manual = readFileSync(join(packageRoot, 'docs/suites.md'), 'utf8');
const example = (file: string): string => new RegExp(`\`\`\`[jt]s\\n(// ${file}\\n.*?)\`\`\``, 's').exec(manual)[1];

export const documentedSuite = example('acme.mjs');
export const documentedFacts = example('repairs.ts');
