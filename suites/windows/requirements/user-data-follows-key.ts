import { userDataShortfall } from '../../../helpers/openshift/windows.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { counted, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { newKeys } from './rotations.js';

export const userDataFollowsKey = requirement({
  id: 'windows/user-data-follows-key',
  level: 'core',
  role: 'windows',
  kind: 'liveness',
  promise: 'windows-user-data comes to hold the new public key.',
  check(history) {
    const keys = newKeys(history);
    if (!keys[0]) return inconclusive('no key was saved');
    return eventually(history, {
      since: keys[0].rv,
      shortfall: userDataShortfall,
      witness: `it followed ${counted(keys.length, 'key')}`,
      context: (_, rv) => [keys.findLast((key) => key.rv <= rv)?.event],
    });
  },
});
