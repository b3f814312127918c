import { firstBoots, lastExit } from '../../../helpers/verdicts/hosts.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { rolloutShortfall } from '../../../helpers/verdicts/pools.js';
import { inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const mixedOsConverges = requirement({
  id: 'scale/mixed-os-converges',
  level: 'core',
  role: 'daemon',
  kind: 'liveness',
  promise: 'After RHEL workers join and the RHCOS MachineSets are deleted, the pool ends Updated.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=1933772',
  check(history) {
    const rhel = firstBoots(history).filter(({ os }) => os === 'rhel');
    const removal = history.changesOf('MachineSet').findLast(({ after }) => !after);
    if (rhel.length === 0 || !removal) return inconclusive('RHEL workers did not replace the MachineSets');
    return eventually(history, {
      since: removal.rv,
      shortfall: rolloutShortfall,
      witness: 'the pool ended Updated with RHEL workers alone',
      context: ({ key }) => [rhel.find(({ node }) => node === key), removal.event, lastExit(history, key)],
    });
  },
});
