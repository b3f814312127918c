import { afterHandOver } from '../../../helpers/verdicts/hand-over.js';
import { requirement } from '../../../helpers/verdicts/requirement.js';
import { survivesRestart } from './survives-restart.js';

export const handsOver = requirement({
  id: 'windows/hands-over',
  level: 'extended',
  role: 'windows',
  kind: 'liveness',
  since: 2,
  promise: 'Of two replicas, the other keeps the pace and finishes when the leader dies mid-rotation.',
  check: (history) => afterHandOver(history, 'windows', () => survivesRestart.check(history)),
});
