import type { Change, History } from '../../../helpers/history/history.js';
import { doubtful, fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import {
  type Acknowledgement,
  acknowledgements,
  answeredRequests,
  evictablePods,
  leadUp,
  listShows,
  lostCordonRace,
  mayHaveLostRace,
} from './acknowledgements.js';
import { unlessNeverMatched } from './episodes.js';

/** When this pod came to the node. A namesake that was there earlier is another pod. */
const arrivalOf = (history: History, node: string, pod: Change<'Pod'>): number =>
  history.changesOf('Pod', pod.key).findLast(({ rv, before }) => rv <= pod.rv && before?.node !== node)?.rv ?? 0;

/** Whether the pod came to the cordoned node only after the controller had listed the node's pods. */
function arrivedLate(history: History, { node, request }: Acknowledgement, pod: Change<'Pod'>): boolean {
  const arrival = arrivalOf(history, node, pod);
  const fields = { 'spec.nodeName': node, 'metadata.name': pod.key.slice(pod.key.indexOf('/') + 1) };
  return answeredRequests(history, 'pods').some(
    (list) =>
      listShows(list, fields) &&
      list.rv >= (request?.rv ?? 0) &&
      list.rv < arrival &&
      history.at(list.rv).get('Node', node)?.unschedulable === true,
  );
}

export const drainAckTrue = requirement({
  id: 'drain/drain-ack-true',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'A drain is acknowledged only when the node is cordoned and no evictable pod is left.',
  live: { observed: 'judged' },
  inDialects: ['drained'],
  check(history) {
    const podsOn = evictablePods(history);
    const outcome = forEvery('acknowledged drain', acknowledgements(history, 'drain'), (ack) => {
      const { node, facts, change } = ack;
      if (!facts.unschedulable && mayHaveLostRace(history, ack))
        return doubtful(`${node} was acknowledged as drained while it was schedulable`, 'another writer uncordoned it');
      if (!facts.unschedulable && !lostCordonRace(history, ack, true)) {
        const note = 'spec.unschedulable is false';
        return fail(`${node} was acknowledged as drained while it was schedulable`, ...leadUp(history, ack), {
          event: change.event,
          note,
        });
      }
      const pods = podsOn(node, change.rv);
      const asked = ack.request?.rv ?? 0;
      // On a live cluster the controller's lists are not seen, so any pod that came after the request may be too late.
      const unseen = (pod: Change<'Pod'>): boolean => history.live && arrivalOf(history, node, pod) > asked;
      const left = pods.find((pod) => !unseen(pod) && !arrivedLate(history, ack, pod));
      // After a gap the pods are known again, but not when they came.
      const hidden =
        history.gapsIn('Pod', change.rv).some(({ changed }) => changed || !left) ||
        (!left && pods.length > 0 && history.gapsIn('Pod', asked, change.rv).some(({ changed }) => changed));
      if (hidden) return doubtful(`${node} was acknowledged as drained`, 'the watch on pods had a gap then');
      if (!left && pods.some(unseen)) return inconclusive(`a pod came to ${node} during its drain`);
      if (left) {
        const note = `pod ${left.key} is still ${left.after?.terminating ? 'terminating' : 'there'}`;
        return fail(`${node} was acknowledged as drained while ${note}`, ...leadUp(history, ack), left.event, {
          event: change.event,
          note,
        });
      }
      return facts.unschedulable && pods.length === 0
        ? undefined
        : inconclusive(`another writer changed ${node} after the controller had checked it`);
    });
    return unlessNeverMatched(history, 'drained', outcome);
  },
});
