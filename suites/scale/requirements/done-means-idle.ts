import { type History, lastUpTo } from '../../../helpers/history/history.js';
import {
  allCommandsKnown,
  describeChange,
  hostChanges,
  type PlacedHostEvent,
  placedHostEvents,
  reportsOfDone,
} from '../../../helpers/openshift/hosts.js';
import { allOf, fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';

/** A command is held while the node is read. A file may have changed at any time between two scans. */
function happenedWhileDone(history: History, { node, rv, since = rv }: PlacedHostEvent): boolean {
  const changes = history.changesOf('Node', node);
  return [lastUpTo(changes, since), ...changes.filter((change) => change.rv > since && change.rv <= rv)].every(
    (change) => change?.after?.state === 'Done',
  );
}

const shownChanges = 4;

export const doneMeansIdle = requirement({
  id: 'scale/done-means-idle',
  level: 'core',
  role: 'daemon',
  kind: 'safety',
  promise: 'While a node reports Done, nothing changes its host.',
  bug: 'https://issues.redhat.com/browse/OCPBUGS-68336',
  live: { watched: true },
  check(history) {
    const breaches = hostChanges(history).filter((event) => happenedWhileDone(history, event));
    const breach = breaches.find(({ what }) => what === 'command') ?? breaches[0];
    if (breach) {
      const others = breaches.filter(({ node }) => node === breach.node).slice(0, shownChanges);
      const done = lastUpTo(reportsOfDone(history, breach.node), breach.rv);
      const story = [done?.event, ...[breach, ...others].map((event) => ({ event, note: 'the node reports Done' }))];
      return fail(
        `${breach.node} reported Done while its host was still changing: ${describeChange(breach)}`,
        ...story,
      );
    }
    const inspections = placedHostEvents(history, ({ what }) => what === 'inspection');
    const idle = forEvery('Done report', reportsOfDone(history), (done) => {
      const settled = history.of('settled').find(({ since }) => since >= done.rv);
      const inspected = settled && inspections.some(({ node, seq }) => node === done.key && seq > settled.seq);
      return inspected ? undefined : inconclusive('no host was watched after it reported Done');
    });
    return allOf(idle, allCommandsKnown(history));
  },
});
