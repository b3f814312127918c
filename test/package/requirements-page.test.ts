import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { requirementsPage } from '../../scripts/requirements-page.js';
import { builtInSuites } from '../../suites/built-in.js';

describe('docs/requirements.md', () => {
  it('says what the catalogue says', () => {
    const page = readFileSync(join(packageRoot, 'docs/requirements.md'), 'utf8');
    expect(page, 'run node scripts/requirements.js').to.equal(requirementsPage(builtInSuites));
  });
});
