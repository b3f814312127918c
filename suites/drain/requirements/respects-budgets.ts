import type { EventOf } from '../../../helpers/history/events.js';
import { type History, lastUpTo, succeeded } from '../../../helpers/history/history.js';
import { isProtected } from '../../../helpers/verdicts/budgets.js';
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

function removals(history: History): EventOf<'request'>[] {
  return history
    .of('request')
    .filter(
      (request) =>
        request.actor === 'controller' &&
        request.resource === 'pods' &&
        succeeded(request) &&
        (request.subresource === 'eviction' || request.verb === 'delete' || request.verb === 'deletecollection'),
    );
}

function judgeRemovals(history: History): Outcome {
  const evicted = new Set<string>();
  return forEvery('evicted pod', removals(history), (request) => {
    const { key = '', rv = Infinity, subresource, verb } = request;
    if (verb === 'deletecollection')
      return fail('pods were deleted in bulk, not evicted', { event: request, note: 'this passes by every budget' });
    const lives = history.changesOf('Pod', key).filter(({ after }) => after);
    const pod = (lastUpTo(lives, rv - 1) ?? lives[0])?.after;
    if (pod && pod.type !== 'workload')
      return fail(`the ${pod.type} pod ${key} was removed`, { event: request, note: 'such a pod stays in a drain' });
    if (subresource === 'eviction') return void evicted.add(key);
    if (!pod || pod.finished || pod.terminating || evicted.has(key))
      return inconclusive('only pods that were leaving anyway were deleted');
    return fail(`pod ${key} was deleted, not evicted`, { event: request, note: 'this passes by every budget' });
  });
}

function judgeBlockedDrains(history: History): Outcome {
  const podsOn = evictablePods(history);
  const protectedPod = (node: string, rv: number): string | undefined =>
    podsOn(node, rv).find(({ key }) => isProtected(history.at(rv), key))?.key;
  return forEvery('drain that a budget blocked', acknowledgements(history, 'drain'), ({ node, change, request }) => {
    const pod = protectedPod(node, change.rv);
    if (pod) {
      return fail(`${node} was acknowledged as drained while a budget kept pod ${pod} on it`, request?.event, {
        event: change.event,
        note: `${pod} is still there`,
      });
    }
    const wasBlocked = history
      .of('settled')
      .some(({ since, rv }) => since >= (request?.rv ?? 0) && rv < change.rv && protectedPod(node, rv));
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
  check: (history) => allOf(judgeBlockedDrains(history), unlessBroken(judgeRemovals(history))),
});
