import { counted, eventually, inconclusive, missingOnDaemons, requirement } from '../../authoring.js';
import { settingsWhilePaused } from './pauses.js';

export const reachesDaemons = requirement({
  id: 'proxy/reaches-daemons',
  level: 'core',
  role: 'operator',
  kind: 'liveness',
  promise: "The daemon's DaemonSet carries HTTP_PROXY, HTTPS_PROXY and NO_PROXY while pools are paused.",
  check(history) {
    const settings = settingsWhilePaused(history);
    if (!settings[0]) {
      // A scenario waits for the DaemonSet first, and may get no further.
      const made = eventually(history, {
        since: 0,
        shortfall: (cluster) => (cluster.all('DaemonSet').length > 0 ? undefined : missingOnDaemons(cluster)),
        witness: '',
      });
      return made.verdict === 'fail' ? made : inconclusive('no proxy was set while the pools were paused');
    }
    return eventually(history, {
      since: settings[0].rv,
      shortfall: missingOnDaemons,
      witness: `${counted(settings.length, 'setting')} reached the DaemonSet`,
      context: (_, rv) => [settings.findLast((setting) => setting.rv <= rv)?.event],
    });
  },
});
