import type { Snapshot } from '../../../helpers/history/facts.js';
import { countsShortfall } from '../../../helpers/openshift/counts.js';
import { eventually, type Shortfall } from '../../../helpers/verdicts/liveness.js';
import { counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

function unobserved(cluster: Snapshot): Shortfall | undefined {
  const [key, pool] =
    cluster.all('MachineConfigPool').find(([, one]) => one.observedGeneration !== one.generation) ?? [];
  const reason = `pool ${key} has observedGeneration ${pool?.observedGeneration ?? 'unset'} at generation ${pool?.generation}`;
  return key === undefined ? undefined : { kind: 'MachineConfigPool', key, clause: 'observedGeneration', reason };
}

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
    const counts = eventually(history, {
      since: moves[0].rv,
      shortfall: countsShortfall,
      witness: `the counts followed ${counted(moves.length, 'change')} of nodes`,
      context: (_, rv) => [moves.findLast((move) => move.rv <= rv)?.event],
    });
    // A scenario need not wait for this at its end, so it can only fail.
    const observed = eventually(history, { since: moves[0].rv, shortfall: unobserved, witness: '' });
    return counts.verdict !== 'fail' && observed.verdict === 'fail' ? observed : counts;
  },
});
