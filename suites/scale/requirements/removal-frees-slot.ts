import { isDone, rolloutShortfall } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const removalFreesSlot = requirement({
  id: 'scale/removal-frees-slot',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'Deleting a node mid-update lets the rollout go on.',
  check(history) {
    const removal = history
      .changesOf('Node')
      .find(({ before, after }) => !after && before?.desiredConfig !== before?.currentConfig);
    if (!removal) return inconclusive('no node was deleted mid-update');
    const outcome = eventually(history, {
      since: removal.rv,
      shortfall: rolloutShortfall,
      witness: `the rollout ended after ${removal.key} was deleted mid-update`,
      context: () => [removal.event],
    });
    const waiting = history
      .at(removal.rv)
      .all('Node')
      .some(([, node]) => isDone(node) && node.currentConfig !== removal.before?.desiredConfig);
    return outcome.verdict === 'pass' && !waiting
      ? inconclusive(`no node was waiting for the slot of ${removal.key}`)
      : outcome;
  },
});
