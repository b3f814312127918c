import { madeBy } from '../../../helpers/history/history.js';
import { doubtful, fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { acknowledgements, changesCordon, leadUp, lostCordonRace, mayHaveLostRace } from './acknowledgements.js';
import { unlessNeverMatched } from './episodes.js';

export const uncordonAckTrue = requirement({
  id: 'drain/uncordon-ack-true',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'An uncordon is acknowledged only when the node is schedulable.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2109963',
  live: { observed: 'judged' },
  inDialects: ['drained', 'restored'],
  check(history) {
    const outcome = forEvery('acknowledged uncordon', acknowledgements(history, 'uncordon'), (ack) => {
      if (!ack.facts.unschedulable) return undefined;
      // A dialect does not say whether an operator lifts a cordon that it did not place.
      const cordon = history
        .changesOf('Node', ack.node)
        .findLast((step) => step.rv <= ack.change.rv && changesCordon(step));
      if (history.header.dialect && cordon && !madeBy(cordon, 'controller'))
        return inconclusive(`another writer had cordoned ${ack.node}`);
      if (mayHaveLostRace(history, ack))
        return doubtful(
          `${ack.node} was acknowledged as uncordoned while it was cordoned`,
          'another writer cordoned it',
        );
      if (lostCordonRace(history, ack, false))
        return inconclusive(`another writer cordoned ${ack.node} after the controller had checked it`);
      return fail(`${ack.node} was acknowledged as uncordoned while it was cordoned`, ...leadUp(history, ack), {
        event: ack.change.event,
        note: 'spec.unschedulable is true',
      });
    });
    return unlessNeverMatched(history, 'restored', outcome);
  },
});
