import { inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { completion, deletionsIn, firstPaceFailure } from './rotations.js';

export const survivesRestart = requirement({
  id: 'windows/survives-restart',
  level: 'core',
  role: 'windows',
  kind: 'liveness',
  promise: 'Killed mid-rotation, it keeps the pace and finishes.',
  check(history) {
    const [first] = deletionsIn(history);
    const kill = history
      .of('process')
      .find(({ role, what, rv = 0 }) => role === 'windows' && what === 'stopped' && first && rv >= first.rv);
    if (!kill) return inconclusive('the operator was not killed mid-rotation');
    const outcome = firstPaceFailure(history) ?? completion(history);
    return outcome.verdict === 'fail' ? { ...outcome, evidence: [{ event: kill }, ...outcome.evidence] } : outcome;
  },
});
