import { forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { delivered } from './deliveries.js';
import { failedUpdatesIn } from './failed-updates.js';

export const revertRecovers = requirement({
  id: 'config/revert-recovers',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise:
    'A node that failed its update, and is sent back once the bad MachineConfig is deleted, ends Done and schedulable.',
  bug: 'https://github.com/openshift/machine-config-operator/issues/1443',
  check: (history) =>
    forEvery('reverted update', failedUpdatesIn(history), ({ node, degraded, revert }) =>
      degraded && revert ? delivered(history, node, revert.rv) : inconclusive(`${node} was not Degraded at a revert`),
    ),
});
