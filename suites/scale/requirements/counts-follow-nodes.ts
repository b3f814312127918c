import { countsShortfall } from '../../../helpers/openshift/counts.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const countsFollowNodes = requirement({
  id: 'scale/counts-follow-nodes',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: "A pool's counts and conditions come to match its nodes.",
  check(history) {
    const moves = history
      .changesOf('Node')
      .filter(({ before, after }) => JSON.stringify(before?.labels) !== JSON.stringify(after?.labels));
    if (!moves[0]) return inconclusive('no node came or went');
    return eventually(history, {
      since: moves[0].rv,
      shortfall: countsShortfall,
      witness: `the counts followed ${counted(moves.length, 'change')} of nodes`,
      context: (_, rv) => [moves.findLast((move) => move.rv <= rv)?.event],
    });
  },
});
