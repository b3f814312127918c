// Writes docs/requirements.md. Run it after changing a requirement.
import { writeFileSync } from 'node:fs';
import './prepare.js';
import { requirementsPage } from './requirements-page.js';

const { builtInSuites } = await import('../dist/suites/built-in.js');
writeFileSync('docs/requirements.md', requirementsPage(builtInSuites));
