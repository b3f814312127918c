import { madeBy } from '../../../helpers/history/history.js';
import { userDataSecret } from '../../../helpers/openshift/names.js';
import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';

export const keepsPrivateKey = requirement({
  id: 'windows/keeps-private-key',
  level: 'core',
  role: 'windows',
  kind: 'safety',
  since: 2,
  promise: 'It writes the private key to no object but its Secret, and to no host.',
  check(history) {
    const leak = history.of('leak').find(({ actor }) => actor === 'windows');
    if (leak)
      return fail(`the private key was written to ${leak.place}`, { event: leak, note: 'others can read it there' });
    return history
      .changesOf('Secret', userDataSecret)
      .some((change) => madeBy(change, 'windows') && change.after?.keyHashes.length)
      ? pass('only the public key left the Secret')
      : inconclusive('it wrote no user data with a key');
  },
});
