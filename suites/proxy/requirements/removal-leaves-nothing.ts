import { eventually, inconclusive, isSet, leftOnDaemons, missingOnDaemons, requirement } from '../../authoring.js';
import { proxyChanges } from './pauses.js';

export const removalLeavesNothing = requirement({
  id: 'proxy/removal-leaves-nothing',
  level: 'core',
  role: 'operator',
  kind: 'liveness',
  promise: 'Removing the proxy removes those variables.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=1981549',
  live: { needs: 'no-proxy' },
  check(history) {
    const removal = proxyChanges(history, 'Proxy').find(
      ({ rv, after }) => !isSet(after) && !missingOnDaemons(history.at(rv - 1)),
    );
    if (!removal) return inconclusive('no proxy that had reached the daemons was removed');
    return eventually(history, {
      since: removal.rv,
      shortfall: leftOnDaemons,
      witness: 'the variables came and went',
      context: () => [removal.event],
    });
  },
});
