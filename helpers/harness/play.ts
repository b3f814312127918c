import { once } from 'node:events';
import { History } from '../history/history.js';
import { type Finding, findingIn } from '../verdicts/finding.js';
import type { Requirement } from '../verdicts/requirement.js';
import { tellEarlyFailures } from './early-failures.js';
import type { Recording } from './recording.js';

export interface ScenarioResult {
  history: History;
  findings: Finding[];
}

export interface Listener {
  /** Stops the scenario when it resolves. */
  notNeeded?: Promise<unknown>;
  onWait?(goal: string): void;
  onFailure?(finding: Finding): void;
}

async function record(recording: Recording, script: () => Promise<void>): Promise<void> {
  const { stopped, history } = recording;
  const told = recording
    .start()
    .then(script)
    .catch((error: unknown) => stopped.aborted || history.trouble(error));
  await Promise.race([told, once(stopped, 'abort')]);
  if (history.events.at(-1)?.type === 'trouble') return;
  const stoppedEarly = stopped.aborted ? String(stopped.reason) : undefined;
  await recording.sync().catch(history.trouble);
  history.record({ type: 'end', stoppedEarly });
  history.close();
}

/** Records a script to its end, and judges it meanwhile and afterwards. */
export async function play(
  recording: Recording,
  script: () => Promise<void>,
  selected: Requirement[],
  listener: Listener,
): Promise<ScenarioResult> {
  const told = new Set<string>();
  const tell = (failure: Finding): void => {
    if (!told.has(failure.requirement)) listener.onFailure?.(failure);
    told.add(failure.requirement);
  };
  void listener.notNeeded?.then(() => recording.stop('the run no longer needed it'));
  recording.inBackground(tellEarlyFailures(recording, selected, tell));
  await record(recording, script);

  const history = new History(recording.history.header, recording.history.events);
  const findings = selected.flatMap((requirement) => findingIn(history, requirement) ?? []);
  findings.filter(({ verdict }) => verdict === 'fail').forEach(tell);
  return { history, findings };
}
