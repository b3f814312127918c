import { requirement } from '../../authoring.js';
import { bug, noMaintenance, settledBetween } from './pauses.js';

export const revertNoMaintenance = requirement({
  id: 'proxy/revert-no-maintenance',
  level: 'core',
  role: 'operator',
  kind: 'safety',
  promise: 'Pause, set, revert, unpause touches no node.',
  bug,
  // Unpausing before the revert has had its time is the extended promise of the controller.
  check: (history) => noMaintenance(history, 'Proxy', ({ end }, revert) => settledBetween(history, revert.rv, end?.rv)),
});
