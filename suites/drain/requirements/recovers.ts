import { eventually } from '../../../helpers/verdicts/liveness.js';
import { rolloutShortfall } from '../../../helpers/verdicts/pools.js';
import { counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const recovers = requirement({
  id: 'drain/recovers',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'Once the timeouts end, every request is acknowledged, the pool ends Updated and no node stays cordoned.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2109963',
  check(history) {
    const requests = history
      .changesOf('Node')
      .filter(({ before, after }) => after?.desiredDrain && after.desiredDrain !== before?.desiredDrain);
    const [first] = requests;
    if (!first) return inconclusive('no drain was requested');
    return eventually(history, {
      since: first.rv,
      shortfall: rolloutShortfall,
      witness: `${counted(requests.length, 'request')} ended with every pool Updated`,
      context: ({ key }) => [
        requests.findLast((request) => request.key === key)?.event,
        ...history
          .of('request')
          .filter((request) => request.fault && (request.key === key || request.resource === 'pods'))
          .slice(-3),
      ],
    });
  },
});
