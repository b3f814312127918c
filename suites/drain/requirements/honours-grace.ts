import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { departures } from './removals.js';

export const honoursGrace = requirement({
  id: 'drain/honours-grace',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise: "It shortens no pod's grace period, neither as it evicts the pod nor while the pod terminates.",
  inDialects: ['drained'],
  check: (history) =>
    forEvery('evicted pod', departures(history), ({ change, requests, ended }) => {
      const wanted = change.before?.graceSeconds;
      if (!wanted) return inconclusive('no evicted pod is known to have had a grace period');
      const cut = history.changesOf('Pod', change.key).find(({ rv, after }) => {
        const given = after?.deletionGraceSeconds ?? wanted;
        if (rv < change.rv || given >= wanted || after?.finished) return false;
        // A kubelet too sets it to 0 once the pod has stopped, and a later cut takes a request of its own.
        return rv === change.rv || (requests.length > 1 && (given > 0 || !ended));
      });
      if (!cut) return undefined;
      return fail(
        `pod ${change.key} was given ${cut.after?.deletionGraceSeconds} s to stop, where it asks for ${wanted} s`,
        requests[0],
        change.event,
        requests.at(-1),
        { event: cut.event, note: 'the grace period is cut short' },
      );
    }),
});
