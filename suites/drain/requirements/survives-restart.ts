import { eventually } from '../../../helpers/verdicts/liveness.js';
import { allOf, inconclusive, requirement, unlessBroken } from '../../../helpers/verdicts/requirement.js';
import { drainAckTrue } from './drain-ack-true.js';
import { isAwaited, shortfallIn } from './episodes.js';
import { maxUnavailable } from './max-unavailable.js';
import { respectsBudgets } from './respects-budgets.js';
import { uncordonAckTrue } from './uncordon-ack-true.js';

export const survivesRestart = requirement({
  id: 'drain/survives-restart',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'Killed mid-drain, it finishes the rollout and breaks no promise.',
  inDialects: ['drained'],
  check(history) {
    const kill = history.of('process').find(
      ({ role, what, rv = 0 }) =>
        role === 'controller' &&
        what === 'stopped' &&
        history
          .at(rv)
          .all('Node')
          .some(([node]) => isAwaited(history, node, rv)),
    );
    if (!kill) return inconclusive('the controller was not killed mid-drain');
    return allOf(
      eventually(history, {
        since: kill.rv ?? 0,
        shortfall: shortfallIn(history),
        witness: 'the rollout ended after a SIGKILL mid-drain',
        context: () => [kill],
      }),
      ...[uncordonAckTrue, drainAckTrue, maxUnavailable, respectsBudgets].map((other) =>
        unlessBroken(other.check(history)),
      ),
    );
  },
});
