import { counted, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { firstPaceFailure, pacedDeletionsIn } from './rotations.js';

export const oneAtATime = requirement({
  id: 'windows/one-at-a-time',
  level: 'core',
  role: 'windows',
  kind: 'safety',
  promise:
    'It deletes no configured Machine when that leaves the set more than one configured Machine short of replicas.',
  bug: 'https://bugzilla.redhat.com/show_bug.cgi?id=2015772',
  live: { watched: 'key', observed: 'watched', doubt: 'anyone may delete a Machine' },
  check(history) {
    const sets = pacedDeletionsIn(history).map(({ before }) => before.set);
    const paced = new Set(sets).size < sets.length;
    return (
      firstPaceFailure(history) ??
      (paced
        ? pass(`held for ${counted(sets.length, 'deletion')}`)
        : inconclusive('it deleted no second Machine of any set'))
    );
  },
});
