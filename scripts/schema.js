// Writes the JSON Schema of target files. Run it after changing targets/schema.ts.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import './prepare.js';

const path = 'targets/target.schema.json';
const { targetJsonSchema } = await import('../dist/targets/schema.js');
const style = { ...(await resolveConfig(path)), filepath: path };
writeFileSync(path, await format(JSON.stringify(targetJsonSchema()), style));
