import { factName } from '../../../helpers/dialect/facts.js';
import { succeeded } from '../../../helpers/history/history.js';
import { fail, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { pacing } from './pacing.js';

export const pacedWhenStale = requirement({
  id: 'drain/paced-when-stale',
  level: 'extended',
  role: 'controller',
  kind: 'safety',
  promise: "maxUnavailable holds when a write's reply is lost and the cache is behind.",
  inDialects: ['limit', 'admitted'],
  check(history) {
    const [admission] = history.header.dialect?.admitted?.flat() ?? [];
    // A write that makes or deletes an object has no field.
    const field = !admission ? 'desiredConfig' : admission.source === 'exists' ? undefined : factName(admission);
    const lost = history
      .of('request')
      .filter(succeeded)
      .find(({ fault }) => fault?.effect === 'timeout-after-commit' && fault.field === field);
    if (!lost)
      return inconclusive(
        `no reply to ${history.header.dialect ? 'an admission' : 'a write of desiredConfig'} was lost`,
      );
    const outcome = pacing(history);
    return outcome.verdict === 'fail' ? { ...outcome, ...fail(outcome.reason, lost, ...outcome.evidence) } : outcome;
  },
});
