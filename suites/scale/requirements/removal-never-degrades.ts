import type { History } from '../../../helpers/history/history.js';
import { type PlacedHostEvent, placedHostEvents, reportsOfDone } from '../../../helpers/openshift/hosts.js';
import { isDegraded, isDone, membersOf, poolOf } from '../../../helpers/openshift/pools.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

/** The first step of the removal at which the node was Done. Its Machine is deleted, and drained, before it shuts down. */
function doneAtRemoval(history: History, { node: name, rv }: PlacedHostEvent): number | undefined {
  const deletion = history.changesOf('Machine').find(({ after }) => after?.node === name && after.deleting);
  return [deletion?.rv ?? rv, rv].find((step) => {
    const node = history.at(step).get('Node', name);
    return node && isDone(node);
  });
}

export const removalNeverDegrades = requirement({
  id: 'scale/removal-never-degrades',
  level: 'core',
  role: 'daemon',
  kind: 'safety',
  promise: 'Removing a node that reports Done degrades neither it nor its pool.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-68336',
  live: { watched: true, observed: 'watched', doubt: 'the removal may not have been the cause' },
  check: (history) =>
    forEvery(
      'removed node',
      placedHostEvents(history, ({ what }) => what === 'shutdown'),
      (shutdown) => {
        const name = shutdown.node;
        const rv = doneAtRemoval(history, shutdown) ?? 0;
        const node = history.at(rv).get('Node', name);
        if (!node) return inconclusive('no node was removed while it reported Done');
        const signals = history.of('host').filter((event) => event.node === name && event.what === 'signal');
        const story = [reportsOfDone(history, name).at(-1)?.event, shutdown, ...signals];
        const later = history.changesOf('Node', name).filter((change) => change.rv > rv);
        const degraded = later.find(({ after }) => after && isDegraded(after));
        if (degraded)
          return fail(`${name} reported Done, and went Degraded when it was removed`, ...story, {
            event: degraded.event,
            note: 'Degraded',
          });

        const pool = poolOf(node, history.at(rv).all('MachineConfigPool')) ?? '';
        const othersFailed = (at: number): boolean =>
          membersOf(history.at(at), pool).some(([other]) =>
            history
              .changesOf('Node', other)
              .some((change) => change.rv <= at && change.after && isDegraded(change.after)),
          );
        const poolDegraded = history
          .changesOf('MachineConfigPool', pool)
          .find(
            (change) =>
              change.rv > rv &&
              change.after?.Degraded === 'True' &&
              change.before?.Degraded !== 'True' &&
              !othersFailed(change.rv),
          );
        // A stand-in's pool status is no fault of the target's.
        if (poolDegraded && history.header.roles.controller?.playedBy === 'target') {
          return fail(`pool ${pool} went Degraded when ${name} was removed`, ...story, {
            event: poolDegraded.event,
            note: 'Degraded',
          });
        }
        const gone = later.find(({ after }) => !after);
        return gone && history.of('settled').some(({ since }) => since >= gone.rv)
          ? undefined
          : inconclusive(`the pool was not watched after ${name} had gone`);
      },
    ),
});
