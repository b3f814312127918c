import { type History, madeBy } from '../../../helpers/history/history.js';
import {
  allOf,
  fail,
  forEvery,
  inconclusive,
  type Outcome,
  requirement,
  unlessBroken,
} from '../../../helpers/verdicts/requirement.js';
import { acknowledgements, evictablePods } from './acknowledgements.js';
import { isProtected } from './budgets.js';
import { beginsToLeave, removals } from './removals.js';

function judgeRemovals(history: History): Outcome {
  const evictions = new Map<string, number>();
  return forEvery('removed pod', removals(history), (request) => {
    const { key = '', rv = Infinity, subresource, verb, actor } = request;
    if (subresource === 'eviction') evictions.set(key, (evictions.get(key) ?? 0) + 1);
    if (actor !== 'controller') return undefined;
    const bypass = { event: request, note: 'this passes by every budget' };
    if (verb === 'deletecollection') return fail('pods were deleted in bulk, not evicted', bypass);

    // A deletion with no grace period takes two versions, and its reply names only the second.
    const life = history.changesOf('Pod', key).filter((change) => change.rv <= rv);
    const departure = life.findLast(beginsToLeave);
    const pod = departure?.before;
    if (!pod || (pod.finished && pod.type !== 'mirror')) return undefined;
    if (pod.type !== 'workload')
      return fail(`the ${pod.type} pod ${key} was removed`, { event: request, note: 'such a pod stays in a drain' });
    const namesakes = life.filter(({ before }) => !before).length;
    const wasEvicted = subresource === 'eviction' || (evictions.get(key) ?? 0) >= namesakes;
    const wasLeaving = departure.cause !== undefined && !madeBy(departure, 'controller');
    return wasEvicted || wasLeaving ? undefined : fail(`pod ${key} was deleted, not evicted`, bypass);
  });
}

/** A controller can also get past a budget by editing it, or the pod's labels. */
function judgeEdits(history: History): Outcome {
  const edits = [
    ...history.changesOf('PodDisruptionBudget'),
    ...history.changesOf('Pod').filter(({ after }) => after && !after.terminating),
  ].filter((change) => madeBy(change, 'controller'));
  return forEvery('edit', edits, ({ rv, event }) => {
    const [before, after] = [history.at(rv - 1), history.at(rv)];
    const [exposed] = before.all('Pod').find(([key]) => isProtected(before, key) && !isProtected(after, key)) ?? [];
    if (!exposed) return undefined;
    return fail(`the controller itself lifted the budget that protected pod ${exposed}`, {
      event,
      note: `${exposed} is no longer protected`,
    });
  });
}

function judgeBlockedDrains(history: History): Outcome {
  const podsOn = evictablePods(history);
  const protectedPod = (node: string, rv: number): string | undefined =>
    podsOn(node, rv).find(({ key }) => isProtected(history.at(rv), key))?.key;
  return forEvery('blocked drain', acknowledgements(history, 'drain'), ({ node, change, request }) => {
    const pod = protectedPod(node, change.rv);
    if (pod) {
      return fail(`${node} was acknowledged as drained while a budget kept pod ${pod} on it`, request?.event, {
        event: change.event,
        note: `${pod} is still there`,
      });
    }
    // The cordon shows that the controller had seen the request.
    const wasBlocked = history
      .of('settled')
      .some(
        ({ since, rv }) =>
          since >= (request?.rv ?? 0) &&
          rv < change.rv &&
          history.at(since).get('Node', node)?.unschedulable &&
          protectedPod(node, rv),
      );
    return wasBlocked ? undefined : inconclusive('no budget blocked a drain');
  });
}

export const respectsBudgets = requirement({
  id: 'drain/respects-budgets',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise:
    'Pods leave by eviction; a disruption budget blocks the drain until it is freed; DaemonSet and mirror pods stay.',
  live: { observed: 'watched', doubt: 'anyone may delete a pod' },
  inDialects: ['drained'],
  check: (history) =>
    allOf(judgeBlockedDrains(history), unlessBroken(judgeRemovals(history)), unlessBroken(judgeEdits(history))),
});
