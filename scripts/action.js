// The GitHub Action's main step: runs nlc with the inputs, and tells GitHub of the result.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const { env } = process;
const reports = mkdtempSync(join(env.RUNNER_TEMP, 'nlc-reports-'));
const earlierOutputs = existsSync(env.GITHUB_OUTPUT) ? readFileSync(env.GITHUB_OUTPUT, 'utf8') : '';
// First, so that a step that is killed still has its histories uploaded.
appendFileSync(env.GITHUB_OUTPUT, `reports=${reports}\n`);

const inputs = `target set defect suite only require level shard schedule clock-rate
  cluster kind-name kind-image assets crds nodes seed jobs`.split(/\s+/);
// As --flag=value, a value cannot be taken for another flag.
const flags = (name) =>
  (env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`] ?? '')
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean)
    .map((value) => `--${name}=${value}`);

// A target's log lines must not be read as workflow commands.
const token = randomUUID();
console.log(`::stop-commands::${token}`);
const nlc = fileURLToPath(new URL('../bin/nlc.js', import.meta.url));
const run = spawn(process.execPath, [nlc, 'run', ...inputs.flatMap(flags), `--out=${reports}`], { stdio: 'inherit' });
// The runner signals only this process when a job is cancelled or runs out of time. nlc then reports what had run.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => run.kill(signal));
const [code] = await once(run, 'exit');
const status = code ?? 3;
console.log(`::${token}::`);

const escaped = (text) => text.replace(/[%\r\n]/g, encodeURIComponent);
const read = (file) => (existsSync(join(reports, file)) ? readFileSync(join(reports, file), 'utf8') : undefined);
const { requirements = [], profiles = [] } = JSON.parse(read('report.json') ?? '{}');
for (const { id, verdict, reason, counted, failedAsExpected } of requirements) {
  const level = verdict === 'fail' && counted && !failedAsExpected ? 'error' : 'warning';
  if (verdict === 'fail' || verdict === 'inconclusive')
    console.log(`::${level} title=${id}::${escaped(`${verdict}: ${reason}`)}`);
}
for (const { suite, role, result, claimed } of status === 0 ? [] : profiles)
  if (claimed && result !== 'conformant') console.log(`::error::${suite}:${role} is claimed, and is ${result}`);
const verdict = { 0: 'pass', 1: 'fail', 3: 'inconclusive' }[status] ?? 'error';
appendFileSync(env.GITHUB_STEP_SUMMARY, read('summary.md') ?? "nlc could not run. See the step's log.\n");
writeFileSync(env.GITHUB_OUTPUT, `${earlierOutputs}verdict=${verdict}\nreports=${reports}\n`);
process.exitCode = status;
