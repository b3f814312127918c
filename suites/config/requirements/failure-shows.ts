import type { History } from '../../../helpers/history/history.js';
import { isDegraded, isDone } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import {
  fail,
  forEvery,
  inClause,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { type FailedUpdate, failedUpdatesIn } from './failed-updates.js';

function judge(
  history: History,
  { node, failure, steps, degraded, watched, until }: FailedUpdate,
): Outcome | undefined {
  const hidden = steps.find(
    ({ rv, after }) => after && (isDone(after) || (rv > (degraded?.rv ?? Infinity) && !isDegraded(after))),
  );
  if (hidden) {
    const story = [failure, degraded?.event, { event: hidden.event, note: 'the command still fails' }];
    const how = degraded && degraded.rv < hidden.rv ? 'went from Degraded to' : 'reported';
    return inClause('hidden', fail(`${node} ${how} ${hidden.after?.state} while a command kept failing`, ...story));
  }
  if (!degraded) {
    const reason = `${node} did not report Degraded while a command kept failing`;
    return eventually(history, {
      since: failure.rv,
      shortfall: (_, rv) =>
        rv < until || rv === history.lastVersion ? { kind: 'Node', key: node, clause: 'silent', reason } : undefined,
      witness: '',
      context: () => [failure],
    });
  }
  if (!watched) return inconclusive(`${node} was not watched while it was Degraded`);
  if (steps.at(-1)?.after?.reason) return undefined;
  return inClause('reason', fail(`${node} is Degraded, and gives no reason`, failure, degraded.event));
}

export const failureShows = requirement({
  id: 'config/failure-shows',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'While a host command keeps failing, the node is Degraded with a reason, and stays so.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-77839',
  check: (history) => forEvery('failed update', failedUpdatesIn(history), (update) => judge(history, update)),
});
