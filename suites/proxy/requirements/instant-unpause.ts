import { requirement } from '../../authoring.js';
import { noMaintenance, settledBetween } from './pauses.js';

export const instantUnpause = requirement({
  id: 'proxy/instant-unpause',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: 'Unpausing right after the revert touches no node.',
  check: (history) =>
    noMaintenance(history, 'ControllerConfig', ({ end }, revert) => !settledBetween(history, revert.rv, end?.rv)),
});
