// The GitHub Action's main step: runs nlc with the inputs, and tells GitHub of the result.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const { env } = process;
const reports = mkdtempSync(join(env.RUNNER_TEMP, 'nlc-reports-'));

// As --flag=value, a value cannot be taken for another flag.
const flags = (name) =>
  (env[`INPUT_${name.toUpperCase()}`] ?? '')
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean)
    .map((value) => `--${name}=${value}`);
const args = ['target', 'set', 'suite', 'cluster', 'only', 'shard', 'level'].flatMap(flags);

// A target's log lines must not be read as workflow commands.
const token = randomUUID();
console.log(`::stop-commands::${token}`);
const nlc = fileURLToPath(new URL('../bin/nlc.js', import.meta.url));
const { status } = spawnSync(process.execPath, [nlc, 'run', ...args, `--out=${reports}`], { stdio: 'inherit' });
console.log(`::${token}::`);

const escaped = (text) => text.replace(/[%\r\n]/g, encodeURIComponent);
const read = (file) => (existsSync(join(reports, file)) ? readFileSync(join(reports, file), 'utf8') : undefined);
const { requirements = [] } = JSON.parse(read('report.json') ?? '{}');
for (const { id, verdict, reason, counted, failedAsExpected } of requirements) {
  const level = verdict === 'fail' && counted && !failedAsExpected ? 'error' : 'warning';
  if (verdict === 'fail' || verdict === 'inconclusive')
    console.log(`::${level} title=${id}::${escaped(`${verdict}: ${reason}`)}`);
}
const verdict = { 0: 'pass', 1: 'fail', 3: 'inconclusive' }[status] ?? 'error';
appendFileSync(env.GITHUB_STEP_SUMMARY, read('summary.md') ?? "nlc could not run. See the step's log.\n");
appendFileSync(env.GITHUB_OUTPUT, `verdict=${verdict}\nreports=${reports}\n`);
process.exit(status ?? 3);
