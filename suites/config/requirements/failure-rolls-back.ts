import { told } from '../../../helpers/openshift/config-model.js';
import { allCommandsKnown } from '../../../helpers/openshift/hosts.js';
import { fail, forEvery, inClause, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { differencesAt, inspectionsIn } from './deliveries.js';
import { failedUpdatesIn } from './failed-updates.js';

export const failureRollsBack = requirement({
  id: 'config/failure-rolls-back',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'A failed update leaves the host on its old config.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-84218',
  check: (history) =>
    forEvery('failed update', failedUpdatesIn(history), ({ node, cause, failure, degraded, watched, until }) => {
      const known = allCommandsKnown(history);
      if (known.verdict !== 'pass') return known;
      if (!watched) return inconclusive(`${node} was not seen to give up its update`);
      // Each new try changes the host again, so it must be whole at some time, and not at every time.
      const [closest] = inspectionsIn(history, node)
        .filter(({ seq, rv }) => seq > failure.seq && rv < until)
        .map((event) => ({ event, differences: differencesAt(history, event, cause.rv - 1) }))
        .sort((a, b) => a.differences.length - b.differences.length);
      if (!closest) return inconclusive(`${node} was not inspected after its update failed`);
      const { event, differences } = closest;
      const reason = `${node} did not go back to its old config: it ${told(differences)}`;
      const story = [cause.event, failure, degraded?.event, { event, note: told(differences) }];
      return differences[0] && inClause(differences[0].clause, fail(reason, ...story));
    }),
});
