// A failure at a faster clock may come from the shorter time-outs, so it is played again in real time.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { scenarioFolder } from '../../helpers/history/saved-run.js';
import { unconfirmed } from '../../helpers/verdicts/clock-rate.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Job, JobResult, TargetRun } from '../jobs/job.js';
import type { WorkerPool } from '../pool/pool.js';
import type { Watching } from '../pool/worker.js';
import { ownScenarioFiles, removeFiles } from '../results/own-files.js';

export const inRealTime = (run: TargetRun): TargetRun => ({ ...run, clockRate: undefined });

const failuresOf = (result: JobResult | undefined): Finding[] =>
  result?.findings.filter(({ verdict }) => verdict === 'fail') ?? [];

/** One history is kept: the second if it has a failure, and else the first, which shows what did not repeat. */
export async function playConfirming(
  pool: WorkerPool,
  job: Job & { id: string },
  watching: Watching,
): Promise<JobResult | undefined> {
  const { run } = job;
  const { clockRate } = run;
  if (!clockRate) return pool.play(job, watching);
  const fast = await pool.play({ ...job, run: { ...run, keep: false } }, { ...watching, failed: undefined });
  const suspected = failuresOf(fast);
  if (!fast || suspected.length === 0) return fast;

  const folder = scenarioFolder(run.folder, job.id);
  const first = ownScenarioFiles(folder).map((path) => [path, readFileSync(path)] as const);
  const failedFaster = {
    clockRate,
    reasons: Object.fromEntries(suspected.map((one) => [one.requirement, one.reason])),
  };
  let began = false;
  const real = await pool.play(
    { ...job, run: inRealTime(run), failedFaster },
    {
      ...watching,
      urgent: true,
      beforeStart() {
        began = true;
        removeFiles(run.folder, ownScenarioFiles(folder));
      },
      started: () => watching.waiting?.('its failure to repeat at clock rate 1'),
    },
  );
  if (real && failuresOf(real).length > 0) return real;
  if (began) {
    removeFiles(run.folder, ownScenarioFiles(folder));
    mkdirSync(folder, { recursive: true });
    for (const [path, content] of first) writeFileSync(path, content);
  }
  return { ...fast, findings: fast.findings.map((finding) => unconfirmed(finding, clockRate)) };
}
