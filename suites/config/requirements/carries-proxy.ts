import { proxyShortfall } from '../../../helpers/openshift/config-model.js';
import { controllerConfigName } from '../../../helpers/openshift/names.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const carriesProxy = requirement({
  id: 'config/carries-proxy',
  since: 2,
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  promise: "Each pool's rendered config carries the cluster's proxy, and loses it when it is removed.",
  check(history) {
    const changes = history.changesOf('ControllerConfig', controllerConfigName);
    const set = changes.find(({ after }) => after?.httpProxy ?? after?.httpsProxy);
    if (!set || !history.changesOf('MachineConfig').some(({ after }) => after?.digest))
      return inconclusive('no proxy was set');
    return eventually(history, {
      since: set.rv,
      shortfall: proxyShortfall,
      witness: 'the rendered configs followed the proxy',
      context: (_, rv) => [changes.findLast((change) => change.rv <= rv)?.event],
    });
  },
});
