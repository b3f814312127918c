import { madeBy } from '../../../helpers/history/history.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { acknowledgements, changesCordon, evictablePods } from './acknowledgements.js';

export const recordons = requirement({
  id: 'drain/recordons',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: 'A node uncordoned mid-drain is cordoned again before the acknowledgement.',
  live: { observed: 'watched', doubt: 'the uncordon may have come too late to be seen' },
  inDialects: ['drained'],
  check(history) {
    const podsOn = evictablePods(history);
    return forEvery(
      'outside uncordon',
      acknowledgements(history, 'drain'),
      ({ node, facts, change, request, between }) => {
        const uncordon = between.findLast(
          (step) =>
            changesCordon(step) &&
            !step.after?.unschedulable &&
            !madeBy(step, 'controller') &&
            podsOn(node, step.rv).length > 0,
        );
        if (!uncordon) return inconclusive('no node was uncordoned mid-drain');
        const later = between.filter((step) => step.rv > uncordon.rv && changesCordon(step));
        const ownLast = later.findLast((step) => madeBy(step, 'controller'));
        if (ownLast?.after?.unschedulable) return undefined;
        if (facts.unschedulable || (later.length > 0 && !ownLast))
          return inconclusive(`someone else cordoned ${node} again`);
        const acknowledgement = { event: change.event, note: 'spec.unschedulable is false' };
        return fail(
          `${node} was uncordoned mid-drain, and acknowledged as drained with no new cordon`,
          request?.event,
          uncordon.event,
          ownLast?.event,
          acknowledgement,
        );
      },
    );
  },
});
