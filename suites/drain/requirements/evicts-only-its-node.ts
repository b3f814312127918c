import { type History, madeBy } from '../../../helpers/history/history.js';
import {
  fail,
  forEvery,
  inClause,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { changesCordon } from './acknowledgements.js';
import { drainRequests, restorations } from './episodes.js';
import { type Departure, departures } from './removals.js';

function judge(history: History, { change, node, requests }: Departure): Outcome | undefined {
  const life = history.changesOf('Node', node).filter(({ rv }) => rv < change.rv);
  const facts = life.at(-1)?.after;
  if (!facts) return inconclusive(`${node} was gone when pod ${change.key} left`);
  const eviction = (note: string): { event: typeof change.event; note: string } => ({ event: change.event, note });
  const release = restorations(history, node).findLast(({ rv }) => rv < change.rv);
  const request = drainRequests(history, node).find(({ rv }) => rv > (release?.rv ?? 0) && rv < change.rv);
  if (!request) {
    const reason = `pod ${change.key} was evicted from ${node}, ${release ? 'which had been released' : 'whose drain nobody had asked for'}`;
    return inClause('unasked', fail(reason, release?.event, requests[0], eviction('no drain is under way')));
  }
  if (facts.unschedulable) return undefined;
  const flip = life.findLast(changesCordon);
  if (flip && flip.rv > request.rv && !madeBy(flip, 'controller'))
    return inconclusive(`another writer uncordoned ${node} during its drain`);
  const reason = `pod ${change.key} was evicted from ${node} before the cordon`;
  return inClause('uncordoned', fail(reason, request.event, requests[0], eviction('it can be scheduled there again')));
}

export const evictsOnlyItsNode = requirement({
  id: 'drain/evicts-only-its-node',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise: 'It evicts only from a node whose drain was asked for, and only after the cordon.',
  inDialects: ['drained'],
  check(history) {
    const all = departures(history);
    const outcome = forEvery('evicted pod', all, (departure) => judge(history, departure));
    if (outcome.verdict !== 'pass') return outcome;
    const drained = new Set(all.map(({ node }) => node));
    const spared = history
      .at(all[0]?.change.rv ?? 0)
      .all('Pod')
      .some(([, { node, type, finished }]) => node && !drained.has(node) && type === 'workload' && !finished);
    return spared ? outcome : inconclusive('no other node had a pod to spare');
  },
});
