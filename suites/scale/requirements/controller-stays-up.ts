import { madeBy } from '../../../helpers/history/history.js';
import { fail, inconclusive, pass, requirement, suiteOf } from '../../../helpers/verdicts/requirement.js';

export const controllerStaysUp = requirement({
  id: 'scale/controller-stays-up',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  promise: 'No change of nodes or pools crashes the controller.',
  live: { needs: 'controller-pod' },
  check(history) {
    // Under the API faults of other suites, exiting to start afresh is a fair design.
    if (suiteOf(history.header.scenario.id) !== 'scale') return inconclusive('this is no scale scenario');
    const changes = history.changes.filter(
      (change) => ['Node', 'MachineConfigPool'].includes(change.kind) && !madeBy(change, 'controller'),
    );
    const exit = history.of('process').find(({ role, what }) => role === 'controller' && what === 'exited');
    if (exit) {
      const last = changes.filter(({ rv }) => rv <= (exit.rv ?? 0)).slice(-3);
      return fail(`the controller exited with ${exit.detail}`, ...last.map(({ event }) => event), {
        event: exit,
        note: 'a crash',
      });
    }
    const move = changes.findLast(({ kind, before, after }) => kind === 'Node' && (!before || !after));
    const answered =
      move &&
      history.changesOf('MachineConfigPool').some((change) => change.rv > move.rv && madeBy(change, 'controller'));
    return answered
      ? pass('it went on working after nodes came or went')
      : inconclusive('the controller did nothing after the last node came or went');
  },
});
