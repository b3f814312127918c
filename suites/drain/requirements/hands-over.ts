import { afterHandOver } from '../../../helpers/verdicts/hand-over.js';
import { requirement } from '../../../helpers/verdicts/requirement.js';
import { survivesRestart } from './survives-restart.js';

export const handsOver = requirement({
  id: 'drain/hands-over',
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  since: 2,
  promise: 'Of two replicas, the other finishes the rollout when the leader dies mid-drain, and no promise breaks.',
  inDialects: ['drained'],
  check: (history) => afterHandOver(history, 'controller', () => survivesRestart.check(history)),
});
