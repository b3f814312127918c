// Writes the package's type declarations, those of released paths included.
import { execaSync } from 'execa';
import { writeForwarders } from './forwarders.js';

execaSync('tsc', ['-p', 'tsconfig.api.json'], { preferLocal: true, stdio: 'inherit' });
writeForwarders('dist/types', '.d.ts');
