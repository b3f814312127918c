import type { History } from '../../../helpers/history/history.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import {
  counted,
  type Evidence,
  fail,
  inconclusive,
  type Proof,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { allRequests, type Moment, shortfallIn } from './episodes.js';

/** The last request of the object that was stuck, and the faults that hit it, up to the expiry. */
function leadUp(history: History, requests: Moment[], evidence: Evidence[]): Proof[] {
  const events = evidence.map(({ event }) => event);
  const key = events.find((event) => event.type === 'object')?.key;
  const { seq = 0, rv = 0 } = events.find((event) => event.type === 'expiry') ?? {};
  const faults = history
    .of('request')
    .filter((request) => request.fault && request.seq < seq && (request.key === key || request.resource === 'pods'));
  return [requests.findLast((request) => request.key === key && request.rv <= rv)?.event, ...faults.slice(-3)];
}

export const recovers = requirement({
  id: 'drain/recovers',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'Once the timeouts end, every request is acknowledged, the pool ends Updated and no node stays cordoned.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2109963',
  live: { needs: 'admission-policy' },
  inDialects: [],
  check(history) {
    const requests = allRequests(history);
    const [first] = requests;
    if (!first) return inconclusive('no drain was requested');
    const outcome = eventually(history, {
      since: first.rv,
      shortfall: shortfallIn(history),
      witness: `${counted(requests.length, 'request')} ended with ${history.header.dialect ? 'every node back in service' : 'every pool Updated'}`,
    });
    if (outcome.verdict === 'fail')
      return {
        ...outcome,
        ...fail(outcome.reason, ...leadUp(history, requests, outcome.evidence), ...outcome.evidence),
      };
    const served = requests.some(({ key }) => history.final.get('Node', key));
    return served ? outcome : inconclusive('every node that made a request is gone');
  },
});
