import { requirement } from '../../../helpers/verdicts/requirement.js';
import { pacing } from './pacing.js';

export const maxUnavailable = requirement({
  id: 'drain/max-unavailable',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'It never targets an available node when that puts more than maxUnavailable out.',
  live: { observed: 'judged' },
  inDialects: ['limit'],
  check: pacing,
});
