import { pacing } from '../../../helpers/verdicts/pacing.js';
import { requirement } from '../../../helpers/verdicts/requirement.js';

export const maxUnavailable = requirement({
  id: 'drain/max-unavailable',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'It never targets an available node when that puts more than maxUnavailable out.',
  check: pacing,
});
