import { nameOf } from '../../../helpers/openshift/windows.js';
import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { completion, deletionsIn } from './rotations.js';

export const waitsForBoot = requirement({
  id: 'windows/waits-for-boot',
  level: 'extended',
  role: 'windows',
  kind: 'liveness',
  since: 2,
  promise: 'A host that refuses the key while it still boots is not replaced, but configured once it has booted.',
  bug: 'https://issues.redhat.com/browse/WINC-1488',
  check(history) {
    const refusal = history.of('host').find(({ what, keyHash }) => what === 'ssh' && !keyHash);
    if (!refusal) return inconclusive('no host refused a login');
    const { node } = refusal;
    const deletion = deletionsIn(history).find(({ key }) => nameOf(key) === node);
    if (deletion)
      return fail(`Machine ${node} was deleted after its host had refused the key while it booted`, refusal, {
        event: deletion.event,
        note: 'its user data had not run yet',
      });
    const outcome = completion(history, refusal);
    return outcome.verdict === 'pass' ? pass(`${node} refused the key at first, and was configured later`) : outcome;
  },
});
