import { nameOf, userDataKeys } from '../../../helpers/openshift/windows.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { deletionsIn, newKeys } from './rotations.js';

export const userDataFirst = requirement({
  id: 'windows/user-data-first',
  level: 'extended',
  role: 'windows',
  kind: 'safety',
  promise: 'No Machine is deleted before windows-user-data holds the new key.',
  check: (history) =>
    forEvery('deletion', deletionsIn(history), ({ key, rv, event }) => {
      const newKey = newKeys(history)
        .slice(1)
        .findLast((change) => change.rv < rv);
      const hash = newKey?.after?.keyHashes[0];
      if (!hash) return inconclusive('no deletion followed a new key');
      if (userDataKeys(history.at(rv))?.includes(hash)) return undefined;
      const held = history.of('fault').findLast(({ phase, seq }) => phase === 'fired' && seq < event.seq);
      return fail(`Machine ${nameOf(key)} was deleted while the user data still held the old key`, newKey.event, held, {
        event,
        note: 'its replacement may boot with the old key',
      });
    }),
});
