import { madeBy } from '../../../helpers/history/history.js';
import { awaitsAcknowledgement, isDone, isTargeting } from '../../../helpers/openshift/pools.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { changesCordon } from './acknowledgements.js';

export const keepsAdminCordon = requirement({
  id: 'drain/keeps-admin-cordon',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: 'It never lifts a cordon that an administrator placed.',
  live: { observed: 'watched', doubt: 'an administrator may have lifted the cordon' },
  check(history) {
    // On a node that is already in an update, nobody can tell one cordon from the other.
    const cordons = history
      .changesOf('Node')
      .filter((change) => changesCordon(change) && !madeBy(change, 'controller'))
      .filter(({ after }) => after?.unschedulable && isDone(after) && !awaitsAcknowledgement(after));
    return forEvery('administrator cordon', cordons, (cordon) => {
      const later = history.changesOf('Node', cordon.key).filter(({ rv }) => rv > cordon.rv);
      const lift = later.find(changesCordon);
      if (lift && madeBy(lift, 'controller')) {
        const story = [
          cordon.event,
          later.find(isTargeting)?.event,
          { event: lift.event, note: 'the cordon was not its own' },
        ];
        return fail(`the controller lifted the cordon that an administrator had placed on ${cordon.key}`, ...story);
      }
      const rolled = history
        .changesOf('Node')
        .some((change) => isTargeting(change) && change.rv > cordon.rv && change.rv < (lift?.rv ?? Infinity));
      return rolled ? undefined : inconclusive('no rollout went on while the node was cordoned');
    });
  },
});
