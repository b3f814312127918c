// Copies a run's histories to test/upstream/histories/NAME, compressed, and with no log and no path of this machine.
// Usage: node scripts/keep-histories.js NAME RUN [SCENARIO...]
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const { readRun, scenarioFolder, historyFile } = await import('../dist/helpers/history/saved-run.js');

const [name = '', run, ...wanted] = process.argv.slice(2);
if (!/^[\w-]+$/.test(name) || !run) throw new Error('Usage: node scripts/keep-histories.js NAME RUN [SCENARIO...]');
const { histories } = readRun(run, console.error);
const folder = fileURLToPath(new URL(`../test/upstream/histories/${name}`, import.meta.url));
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });

for (const id of wanted.length > 0 ? wanted : histories.keys()) {
  const [first, ...events] = readFileSync(join(scenarioFolder(run, id), historyFile), 'utf8').split('\n');
  const header = JSON.parse(first);
  for (const role of Object.values(header.roles))
    role.command &&= role.command.map((word) => word.replace(/(^|=)\/.*\//, '$1'));
  const text = [JSON.stringify(header), ...events].join('\n');
  writeFileSync(join(folder, `${id.replace('/', '-')}.jsonl.gz`), gzipSync(text, { level: 9 }));
}
