import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';
import { completion, rotationIn } from './rotations.js';

export const logsInWithNewKey = requirement({
  id: 'windows/logs-in-with-new-key',
  level: 'core',
  role: 'windows',
  kind: 'liveness',
  promise: 'It configures a replacement over SSH with the new key.',
  check(history) {
    const attempts = history.of('host').filter(({ what }) => what === 'ssh');
    const outcome = completion(history, attempts[0], attempts.at(-1));
    const refused = attempts.length > 0 && attempts.every(({ keyHash }) => !keyHash);
    if (outcome.verdict === 'fail' && refused)
      return fail(`${attempts[0]?.node} refused every login: ${outcome.reason}`, ...outcome.evidence);
    if (outcome.verdict !== 'pass') return outcome;
    if (history.live) return pass('its replacements were configured, which takes a login with the new key');
    const login = attempts.find(({ keyHash }) => keyHash && keyHash === rotationIn(history)?.after?.keyHashes[0]);
    return login
      ? pass(`it logged in to ${login.node} with the new key, and configured it`)
      : inconclusive('no replacement had to be configured over SSH');
  },
});
