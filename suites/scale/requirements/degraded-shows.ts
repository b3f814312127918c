import { degradedShortfall } from '../../../helpers/openshift/counts.js';
import { isDegraded } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const degradedShows = requirement({
  id: 'scale/degraded-shows',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  since: 2,
  promise: "A Degraded or Unreconcilable node shows in its pool's count and Degraded condition, until it is repaired.",
  check(history) {
    const turns = history
      .changesOf('Node')
      .filter(({ before, after }) => before && after && isDegraded(before) !== isDegraded(after));
    if (!turns[0]) return inconclusive('no node failed');
    const outcome = eventually(history, {
      since: turns[0].rv,
      shortfall: degradedShortfall,
      witness: `the pools followed ${counted(turns.length, 'change')} of a node's health`,
      context: (_, rv) => [turns.findLast((turn) => turn.rv <= rv)?.event],
    });
    const shown = history.changesOf('MachineConfigPool').some(({ after }) => after?.Degraded === 'True');
    return outcome.verdict === 'pass' && !shown ? inconclusive('no pool was seen Degraded') : outcome;
  },
});
