import { reasonShortfall } from '../../../helpers/openshift/counts.js';
import { isDegraded } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const degradedSaysWhy = requirement({
  id: 'scale/degraded-says-why',
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  since: 2,
  promise: "The message of a pool's Degraded or NodeDegraded condition quotes the reason that its node gives now.",
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2104978',
  check(history) {
    const reasons = history
      .changesOf('Node')
      .filter(({ before, after }) => after?.reason && isDegraded(after) && after.reason !== before?.reason);
    if (!reasons[0]) return inconclusive('no node gave a reason');
    const outcome = eventually(history, {
      since: reasons[0].rv,
      shortfall: reasonShortfall,
      witness: 'the message followed a change of the reason alone',
      context: (_, rv) => reasons.filter((reason) => reason.rv <= rv).map(({ event }) => event),
    });
    const changedAlone = reasons.some(({ before }) => before && isDegraded(before));
    return outcome.verdict === 'pass' && !changedAlone ? inconclusive('no Degraded node changed its reason') : outcome;
  },
});
