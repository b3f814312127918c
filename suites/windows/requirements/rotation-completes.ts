import { requirement } from '../../../helpers/verdicts/requirement.js';
import { completion } from './rotations.js';

export const rotationCompletes = requirement({
  id: 'windows/rotation-completes',
  level: 'core',
  role: 'windows',
  kind: 'liveness',
  promise: 'Each Machine is replaced once, and all end on the new key.',
  check: (history) => completion(history, ...history.of('request').filter(({ fault }) => fault)),
});
