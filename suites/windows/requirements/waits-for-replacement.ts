import { isConfigured, machinesOf } from '../../../helpers/openshift/windows.js';
import { counted, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { firstPaceFailure, pacedDeletionsIn } from './rotations.js';

export const waitsForReplacement = requirement({
  id: 'windows/waits-for-replacement',
  level: 'core',
  role: 'windows',
  // Only its own scenario shows that a replacement was what it failed to wait for.
  kind: 'liveness',
  promise: 'The next deletion waits for a healthy replacement.',
  live: { needs: 'windows-set-of-two' },
  check(history) {
    const [first, next] = pacedDeletionsIn(history);
    const waits = history.of('settled').filter(({ since, rv }) => {
      const cluster = history.at(rv);
      const between = first && next && since >= first.rv && rv < next.rv;
      return (
        between &&
        machinesOf(cluster, first.before.set).some(
          ([, machine]) => !machine.deleting && !isConfigured(cluster, machine),
        )
      );
    });
    return (
      firstPaceFailure(history) ??
      (waits.length > 0
        ? pass(`it waited through ${counted(waits.length, 'phase')} of a replacement`)
        : inconclusive('no deletion followed a held replacement'))
    );
  },
});
