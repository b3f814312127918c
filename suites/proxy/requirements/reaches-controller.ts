import { counted, deploymentShortfall, eventually, inconclusive, isSet, requirement } from '../../authoring.js';
import { proxyChanges } from './pauses.js';

export const reachesController = requirement({
  id: 'proxy/reaches-controller',
  level: 'extended',
  role: 'operator',
  kind: 'liveness',
  since: 2,
  promise: "The controller's Deployment carries the proxy's variables too, and loses them with the proxy.",
  bug: 'https://issues.redhat.com/browse/OCPBUGS-92811',
  check(history) {
    const changes = proxyChanges(history, 'Proxy');
    const first = changes.find(({ after }) => isSet(after));
    if (!first) return inconclusive('no proxy was set');
    const outcome = eventually(history, {
      since: first.rv,
      shortfall: deploymentShortfall,
      witness: `${counted(changes.length, 'change')} reached the Deployment`,
      context: (_, rv) => [changes.findLast((change) => change.rv <= rv)?.event],
    });
    const carried = history.changesOf('Deployment').some(({ after }) => isSet(after));
    return outcome.verdict === 'pass' && !carried ? inconclusive('the Deployment was not seen with a proxy') : outcome;
  },
});
