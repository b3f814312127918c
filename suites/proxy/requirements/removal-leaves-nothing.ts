import {
  eventually,
  inconclusive,
  isSet,
  leftOnDaemons,
  losesField,
  missingInControllerConfig,
  missingOnDaemons,
  requirement,
} from '../../authoring.js';
import { proxyChanges } from './pauses.js';

export const removalLeavesNothing = requirement({
  id: 'proxy/removal-leaves-nothing',
  level: 'core',
  role: 'operator',
  kind: 'liveness',
  promise:
    'Removing the proxy, or one of its fields, removes those variables, and the ControllerConfig loses the proxy too.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=1981549',
  live: { needs: 'no-proxy' },
  check(history) {
    const removal = proxyChanges(history, 'Proxy').find(
      ({ rv, before, after }) => losesField(before, after) && !missingOnDaemons(history.at(rv - 1)),
    );
    if (!removal) return inconclusive('no proxy that had reached the daemons was removed');
    const inConfig = eventually(history, {
      since: removal.rv,
      shortfall: (cluster) =>
        cluster.all('Proxy').some(([, proxy]) => isSet(proxy)) || leftOnDaemons(cluster)
          ? undefined
          : missingInControllerConfig(cluster),
      witness: 'the ControllerConfig lost the proxy',
      context: () => [removal.event],
    });
    if (inConfig.verdict === 'fail') return inConfig;
    return eventually(history, {
      since: removal.rv,
      shortfall: leftOnDaemons,
      witness: 'the variables came and went',
      context: () => [removal.event],
    });
  },
});
