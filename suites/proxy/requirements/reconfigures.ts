import {
  eventually,
  inconclusive,
  isSet,
  missingInControllerConfig,
  missingOnDaemons,
  requirement,
} from '../../authoring.js';
import { bug, settingsWhilePaused } from './pauses.js';

export const reconfigures = requirement({
  id: 'proxy/reconfigures',
  level: 'core',
  role: 'operator',
  kind: 'liveness',
  promise: 'Proxy 2 replaces proxy 1 while pools are paused.',
  bug,
  check(history) {
    const settings = settingsWhilePaused(history);
    const second = settings.find(({ before }) => isSet(before));
    if (!second || missingOnDaemons(history.at(second.rv - 1)))
      return inconclusive('no proxy that had reached the daemons was replaced while the pools were paused');
    return eventually(history, {
      since: second.rv,
      shortfall: (cluster) => missingOnDaemons(cluster) ?? missingInControllerConfig(cluster),
      witness: 'proxy 2 reached the DaemonSet and the ControllerConfig',
      context: () => settings.map(({ event }) => event),
    });
  },
});
