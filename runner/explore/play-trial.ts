import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { newHeader } from '../../helpers/history/events.js';
import { History } from '../../helpers/history/history.js';
import { readHistory } from '../../helpers/history/reader.js';
import { historyFile, scenarioFolder } from '../../helpers/history/saved-run.js';
import type { Requirement } from '../../helpers/verdicts/requirement.js';
import type { Job, JobResult, TargetRun } from '../jobs/job.js';
import type { Trial, TrialResult } from './trial.js';

export const trialJob = (
  run: TargetRun,
  { id, schedule, judges }: Trial,
  selected: Requirement[],
): Job & { id: string } => ({
  type: 'schedule',
  id,
  schedule,
  judges,
  run,
  selected: selected.map((one) => one.id),
});

/** With the history that the worker wrote. A trial that never began, or whose worker broke, gets one that says so. */
export function trialResult(
  run: TargetRun,
  { id, judges }: Trial,
  result: JobResult | undefined,
  calledOff: boolean,
): TrialResult {
  const path = join(scenarioFolder(run.folder, id), historyFile);
  const saved = result && existsSync(path) ? readHistory(path, () => undefined) : undefined;
  if (result?.trial && saved) return { findings: result.findings, history: saved, ...result.trial };
  const header = newHeader(
    {
      scenario: { id, title: id, level: 'core', judges },
      seed: run.seed,
      cluster: { kind: '', version: '' },
      roles: {},
      timing: { settleMs: 0, progressMs: 0 },
    },
    run.nodes,
  );
  const history = new History(header, [
    {
      seq: 0,
      ms: 0,
      ...(calledOff
        ? { type: 'end', stoppedEarly: 'the search was over' }
        : { type: 'trouble', message: 'its worker died' }),
    },
  ]);
  return { findings: [], history, steps: new Map(), missed: false };
}
