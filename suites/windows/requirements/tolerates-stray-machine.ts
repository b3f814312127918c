import { nameOf } from '../../../helpers/openshift/windows.js';
import { fail, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { completion } from './rotations.js';

export const toleratesStrayMachine = requirement({
  id: 'windows/tolerates-stray-machine',
  level: 'extended',
  role: 'windows',
  kind: 'liveness',
  promise: 'A Windows Machine with no owner neither crashes nor stalls it.',
  check(history) {
    const stray = history.changesOf('Machine').find(({ after }) => after?.windows && !after.set);
    if (!stray) return inconclusive('there was no Windows Machine without an owner');
    const arrival = { event: stray.event, note: 'it has no owner' };
    const exit = history
      .of('process')
      .find(({ role, what, rv = 0 }) => role === 'windows' && what === 'exited' && rv >= stray.rv);
    return exit
      ? fail(`the operator exited with ${exit.detail} beside the ownerless Machine ${nameOf(stray.key)}`, arrival, {
          event: exit,
          note: 'a crash',
        })
      : completion(history, arrival);
  },
});
