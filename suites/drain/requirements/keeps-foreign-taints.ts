import { madeBy } from '../../../helpers/history/history.js';
import { taintSpells } from '../../../helpers/openshift/taints.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const keepsForeignTaints = requirement({
  id: 'drain/keeps-foreign-taints',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: 'It loses no taint that someone else added.',
  inDialects: ['drained'],
  check: (history) =>
    forEvery(
      'foreign taint',
      taintSpells(history).filter(({ own }) => !own),
      ({ node, taint, added, removed }) => {
        if (removed && madeBy(removed, 'controller')) {
          return fail(`the controller removed ${taint} from ${node}, which someone else had added`, added.event, {
            event: removed.event,
            note: `${taint} is gone`,
          });
        }
        const wrote = history
          .changesOf('Node', node)
          .some(
            (change) => change.rv > added.rv && change.rv < (removed?.rv ?? Infinity) && madeBy(change, 'controller'),
          );
        return wrote ? undefined : inconclusive(`the controller did not write to ${node} after it was tainted`);
      },
    ),
});
