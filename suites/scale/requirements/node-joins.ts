import { allReportedDone, firstBoots, hostsShortfall, lastExit } from '../../../helpers/openshift/hosts.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { allOf, counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

export const nodeJoins = requirement({
  id: 'scale/node-joins',
  level: 'core',
  role: 'daemon',
  kind: 'liveness',
  promise: "A new machine reaches Done on its pool's config.",
  check(history) {
    const boots = firstBoots(history);
    if (!boots[0]) return inconclusive('no machine booted');
    const names = boots.map(({ node }) => node);
    const outcome = eventually(history, {
      since: boots[0].rv,
      shortfall: hostsShortfall(names),
      witness: `${counted(boots.length, 'new machine')} reached Done`,
      context: ({ key }) => [boots.find(({ node }) => node === key), lastExit(history, key)],
    });
    return allOf(outcome, allReportedDone(history, names));
  },
});
