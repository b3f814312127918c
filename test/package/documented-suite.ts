import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../helpers/system/package.js';

/** The example of docs/suites.md. */
export const documentedSuite: string = /```js\n(.*?)```/s.exec(
  readFileSync(join(packageRoot, 'docs/suites.md'), 'utf8'),
)[1];
