import { doubtful, fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { acknowledgements, leadUp, lostCordonRace, mayHaveLostRace } from './acknowledgements.js';

export const uncordonAckTrue = requirement({
  id: 'drain/uncordon-ack-true',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'An uncordon is acknowledged only when the node is schedulable.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2109963',
  live: { observed: 'judged' },
  check: (history) =>
    forEvery('acknowledged uncordon', acknowledgements(history, 'uncordon'), (ack) => {
      if (!ack.facts.unschedulable) return undefined;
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
    }),
});
