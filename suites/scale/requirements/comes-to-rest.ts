import type { EventOf } from '../../../helpers/history/events.js';
import { type History, succeeded } from '../../../helpers/history/history.js';
import { isWrite } from '../../../helpers/kube/request-info.js';
import { fail, inconclusive, pass, requirement } from '../../../helpers/verdicts/requirement.js';

/** How many times in a row a scenario must stand still. Work that is left over ends sooner. */
export const restRounds = 3;

/** A write that changes nothing is answered with an older version, so this also sees fields that are not recorded. */
const writesBetween = (history: History, from: number, to: number): EventOf<'request'>[] =>
  history.of('request').filter((request) => {
    const { verb, rv = 0 } = request;
    return isWrite(verb) && succeeded(request) && rv > from && rv <= to;
  });

export const comesToRest = requirement({
  id: 'scale/comes-to-rest',
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  since: 2,
  promise: 'A cluster that is left alone comes to rest: the controller stops changing its objects.',
  check(history) {
    const settled = history.of('settled');
    const rounds = settled
      .map((_, index) => settled.slice(index, index + restRounds))
      .findLast(
        (some) =>
          some.length === restRounds &&
          !writesBetween(history, some[0]?.since ?? 0, some.at(-1)?.rv ?? 0).some(({ harness }) => harness),
      );
    if (!rounds) return inconclusive('the cluster was not left alone for long enough');
    const writes = rounds.map(({ since, rv }) =>
      writesBetween(history, since, rv).filter(({ actor }) => actor === 'controller'),
    );
    const last = writes.at(-1)?.at(-1);
    if (!last) {
      const worked = history
        .changesOf('MachineConfigPool')
        .some(({ after }) => after?.Updated === 'True' && after.machineCount);
      return worked
        ? pass('it changed nothing once its work was done')
        : inconclusive('no pool with nodes was Updated');
    }
    if (writes.filter((some) => some.length > 0).length < 2)
      return inconclusive(`it changed ${last.resource} ${last.key} after a rest, and was not watched after that`);
    return fail(
      `the controller kept changing ${last.resource} ${last.key} while nothing else happened`,
      ...writes.map((some) => some[0]),
      ...rounds,
      { event: last, note: 'still writing' },
    );
  },
});
