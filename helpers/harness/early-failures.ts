import { setTimeout as sleep } from 'node:timers/promises';
import { History } from '../history/history.js';
import { type Finding, findingIn, isReadBy } from '../verdicts/finding.js';
import type { Requirement } from '../verdicts/requirement.js';
import type { Recording } from './recording.js';

const shortestPauseMs = 250;

/** Tells of each failure as soon as it is proven, and stops the scenario when nothing is left to learn from it. */
export async function tellEarlyFailures(
  recording: Recording,
  selected: Requirement[],
  onFailure: (finding: Finding) => void,
): Promise<void> {
  const { header, events } = recording.history;
  let open = selected.filter((requirement) => isReadBy({ header }, requirement));
  const failuresIn = (history: History): Finding[] =>
    open.flatMap((requirement) => findingIn(history, requirement) ?? []).filter(({ verdict }) => verdict === 'fail');

  for (let judged = 0, pauseMs = shortestPauseMs; open.length > 0;) {
    await sleep(pauseMs, undefined, { ref: false });
    if (recording.stopped.aborted) return;
    if (events.length === judged) continue;
    judged = events.length;
    // A sync costs a list of every kind, so it waits for a suspicion.
    const startedAt = performance.now();
    const suspected = failuresIn(recording.history.asIfSynced());
    pauseMs = Math.max(shortestPauseMs, (performance.now() - startedAt) * 20);
    if (suspected.length === 0) continue;
    await recording.sync();
    for (const failure of failuresIn(new History(header, events))) {
      open = open.filter(({ id }) => id !== failure.requirement);
      onFailure(failure);
    }
    if (open.length === 0) recording.stop('every selected requirement had failed');
  }
}
