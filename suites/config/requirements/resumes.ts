import { placedHostEvents } from '../../../helpers/openshift/hosts.js';
import { forEvery, requirement } from '../../../helpers/verdicts/requirement.js';
import { delivered } from './deliveries.js';

export const resumes = requirement({
  id: 'config/resumes',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'A daemon that is killed at any host command finishes its update.',
  check(history) {
    const reboots = placedHostEvents(history, ({ effect }) => effect === 'reboot');
    const starts = history.of('process').filter(({ what }) => what === 'started');
    const kills = history.of('process').flatMap(({ role, what, node, rv, seq }) => {
      if (role !== 'daemon' || what !== 'stopped' || node === undefined || rv === undefined) return [];
      const started = starts.findLast((start) => start.node === node && start.seq < seq)?.seq ?? 0;
      return reboots.some((reboot) => reboot.node === node && reboot.seq > started && reboot.seq < seq)
        ? []
        : { node, rv };
    });
    return forEvery('kill', kills, ({ node, rv }) => delivered(history, node, rv));
  },
});
