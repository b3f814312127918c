import {
  afterHandOver,
  eventually,
  inconclusive,
  missingInControllerConfig,
  missingOnDaemons,
  requirement,
} from '../../authoring.js';
import { settingsWhilePaused } from './pauses.js';

export const handsOver = requirement({
  id: 'proxy/hands-over',
  level: 'extended',
  role: 'operator',
  kind: 'liveness',
  since: 2,
  promise: 'Of two replicas, the other passes a proxy on when the leader has died.',
  check: (history) =>
    afterHandOver(history, 'operator', (kill) => {
      const setting = settingsWhilePaused(history).find(({ rv }) => rv > (kill.rv ?? Infinity));
      if (!setting) return inconclusive('no proxy was set after the leader had died');
      return eventually(history, {
        since: setting.rv,
        shortfall: (cluster) => missingOnDaemons(cluster) ?? missingInControllerConfig(cluster),
        witness: 'the proxy reached the DaemonSet and the ControllerConfig',
        context: () => [setting.event],
      });
    }),
});
