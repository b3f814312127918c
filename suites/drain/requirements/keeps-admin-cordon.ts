import { madeBy } from '../../../helpers/history/history.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { changesCordon } from './acknowledgements.js';
import { admissions, isIdle } from './episodes.js';

export const keepsAdminCordon = requirement({
  id: 'drain/keeps-admin-cordon',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: 'It never lifts a cordon that an administrator placed.',
  live: { observed: 'watched', doubt: 'an administrator may have lifted the cordon' },
  inDialects: ['drained'],
  check(history) {
    // On a node that is already in an update, nobody can tell one cordon from the other.
    const cordons = history
      .changesOf('Node')
      .filter((change) => changesCordon(change) && !madeBy(change, 'controller'))
      .filter(({ key, rv, after }) => after?.unschedulable && isIdle(history, key, rv));
    return forEvery('administrator cordon', cordons, (cordon) => {
      const later = history.changesOf('Node', cordon.key).filter(({ rv }) => rv > cordon.rv);
      const lift = later.find(changesCordon);
      if (lift && madeBy(lift, 'controller')) {
        const story = [
          cordon.event,
          admissions(history).find(({ key, rv }) => key === cordon.key && rv > cordon.rv)?.event,
          { event: lift.event, note: 'the cordon was not its own' },
        ];
        return fail(`the controller lifted the cordon that an administrator had placed on ${cordon.key}`, ...story);
      }
      const rolled = admissions(history).some(({ rv }) => rv > cordon.rv && rv < (lift?.rv ?? Infinity));
      return rolled ? undefined : inconclusive('no rollout went on while the node was cordoned');
    });
  },
});
