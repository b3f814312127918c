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
    const deletions = pacedDeletionsIn(history);
    // Each set has its own pace.
    const sets = [...new Set(deletions.map(({ before }) => before.set))];
    const waits = history.of('settled').filter(({ since, rv }) =>
      sets.some((set) => {
        const [first, next] = deletions.filter(({ before }) => before.set === set);
        const cluster = history.at(rv);
        const between = first && next && since >= first.rv && rv < next.rv;
        return (
          between &&
          machinesOf(cluster, set).some(([, machine]) => !machine.deleting && !isConfigured(cluster, machine))
        );
      }),
    );
    return (
      firstPaceFailure(history) ??
      (waits.length > 0
        ? pass(`it waited through ${counted(waits.length, 'phase')} of a replacement`)
        : inconclusive('no deletion followed a held replacement'))
    );
  },
});
