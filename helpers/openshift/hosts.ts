import type { EventOf } from '../history/events.js';
import type { Snapshot } from '../history/facts.js';
import { type Change, type History, madeBy } from '../history/history.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { inconclusive, type Outcome, pass } from '../verdicts/requirement.js';
import { nodeShortfall, poolOf } from './pools.js';

export type PlacedHostEvent = EventOf<'host'> & { rv: number };

/** Host events whose place among the cluster's changes is known and proven. */
export function placedHostEvents(history: History, wanted: (event: EventOf<'host'>) => boolean): PlacedHostEvent[] {
  return history
    .of('host')
    .filter(
      (event): event is PlacedHostEvent => event.rv !== undefined && event.rv <= history.lastVersion && wanted(event),
    );
}

export const hostChanges = (history: History): PlacedHostEvent[] =>
  placedHostEvents(history, ({ effect }) => effect === 'change' || effect === 'reboot');

export const firstBoots = (history: History): PlacedHostEvent[] =>
  placedHostEvents(history, ({ os }) => os !== undefined);

export const describeChange = ({ what, detail }: EventOf<'host'>): string =>
  what === 'files' ? `a change of ${detail}` : detail;

/** A command that nobody has classified may have changed the host. */
export function allCommandsKnown(history: History): Outcome {
  const unknown = history.of('host').find(({ effect }) => effect === 'unknown');
  if (!unknown) return pass('every command is known');
  return inconclusive(
    `it is not known whether "${unknown.detail}" changes the host: declare it under host.commands in the target file`,
  );
}

/** The changes by which a daemon reported Done. */
export function reportsOfDone(history: History, node?: string): Change<'Node'>[] {
  return history
    .changesOf('Node', node)
    .filter((change) => change.after?.state === 'Done' && change.before?.state !== 'Done' && madeBy(change, 'daemon'));
}

/** Why one of these hosts' nodes is not Done on its pool's config. A node that is gone, or in no pool, owes nothing. */
export function hostsShortfall(names: string[]): (cluster: Snapshot) => Shortfall | undefined {
  return (cluster) => {
    const pools = cluster.all('MachineConfigPool');
    return names
      .map((name) => {
        const node = cluster.get('Node', name);
        const pool = node && poolOf(node, pools);
        return node && pool !== undefined
          ? nodeShortfall(name, node, cluster.get('MachineConfigPool', pool)?.target)
          : undefined;
      })
      .find(Boolean);
  };
}

/** A node that is gone has no shortfall, so a pass also needs each daemon's own report. */
export function allReportedDone(history: History, names: string[]): Outcome {
  const silent = names.find((name) => reportsOfDone(history, name).length === 0);
  return silent ? inconclusive(`the daemon on ${silent} never reported Done`) : pass('every daemon reported Done');
}

export function lastExit(history: History, node: string): EventOf<'process'> | undefined {
  return history.of('process').findLast((event) => event.node === node && event.what === 'exited');
}
