import { allReportedDone, firstBoots, hostsShortfall, lastExit } from '../../../helpers/openshift/hosts.js';
import { rolloutShortfall } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { allOf, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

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
    const names = rhel.map(({ node }) => node);
    const outcome = eventually(history, {
      since: removal.rv,
      shortfall: (cluster) => rolloutShortfall(cluster) ?? hostsShortfall(names)(cluster),
      witness: 'the pool ended Updated with RHEL workers alone',
      context: ({ key }) => [rhel.find(({ node }) => node === key), removal.event, lastExit(history, key)],
    });
    return allOf(outcome, allReportedDone(history, names));
  },
});
