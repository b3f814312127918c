import { once } from 'node:events';
import { History } from '../history/history.js';
import { type Finding, findingIn } from '../verdicts/finding.js';
import type { Requirement } from '../verdicts/requirement.js';
import type { Instruments } from './instruments.js';
import { judgeLive } from './live-judge.js';

export interface ScenarioResult {
  history: History;
  findings: Finding[];
}

export interface Audience {
  /** Stops the scenario when it resolves. */
  notNeeded?: Promise<unknown>;
  onWait?(goal: string): void;
  onFailure?(finding: Finding): void;
}

async function record(instruments: Instruments, story: () => Promise<void>): Promise<void> {
  const { stopped, history } = instruments;
  const told = instruments
    .start()
    .then(story)
    .catch((error: unknown) => stopped.aborted || history.trouble(error));
  await Promise.race([told, once(stopped, 'abort')]);
  if (history.events.at(-1)?.type === 'trouble') return;
  const stoppedEarly = stopped.aborted ? String(stopped.reason) : undefined;
  await instruments.sync().catch(history.trouble);
  history.record({ type: 'end', stoppedEarly });
  history.close();
}

/** Records a story to its end, and judges it meanwhile and afterwards. */
export async function play(
  instruments: Instruments,
  story: () => Promise<void>,
  selected: Requirement[],
  audience: Audience,
): Promise<ScenarioResult> {
  const told = new Set<string>();
  const tell = (failure: Finding): void => {
    if (!told.has(failure.requirement)) audience.onFailure?.(failure);
    told.add(failure.requirement);
  };
  void audience.notNeeded?.then(() => instruments.stop('the run no longer needed it'));
  instruments.inBackground(judgeLive(instruments, selected, tell));
  await record(instruments, story);

  const history = new History(instruments.history.header, instruments.history.events);
  const findings = selected.flatMap((requirement) => findingIn(history, requirement) ?? []);
  findings.filter(({ verdict }) => verdict === 'fail').forEach(tell);
  return { history, findings };
}
