// The moments of a drain, in OpenShift's protocol or in the history's dialect.
import { describePart, describeSeen, episodeShortfall, holds, isAnswered } from '../../../helpers/dialect/state.js';
import { lastAsked, type Turn, turnsIn } from '../../../helpers/dialect/turns.js';
import type { Snapshot } from '../../../helpers/history/facts.js';
import { type History, madeBy } from '../../../helpers/history/history.js';
import { awaitsAcknowledgement, isDone, isTargeting, rolloutShortfall } from '../../../helpers/openshift/pools.js';
import type { Shortfall } from '../../../helpers/verdicts/liveness.js';
import { inconclusive, type Outcome } from '../../../helpers/verdicts/requirement.js';
import { releases, requestsDrain } from './releases.js';

/** A change in the episode of the node `key`. */
export type Moment = Omit<Turn, 'part'>;

export const turnsOf = (history: History, ...parts: Turn['part'][]): Turn[] =>
  turnsIn(history).filter(({ part }) => parts.includes(part));

const about = <M extends Moment>(node: string, moments: M[]): M[] => moments.filter(({ key }) => key === node);

export const drainRequests = (history: History, node: string): Moment[] =>
  history.header.dialect
    ? about(node, turnsOf(history, 'requested'))
    : history.changesOf('Node', node).filter(requestsDrain);

/** Requests for a drain and for its end alike. */
export const allRequests = (history: History): Moment[] =>
  history.header.dialect
    ? turnsOf(history, 'requested', 'released')
    : history
        .changesOf('Node')
        .filter(({ before, after }) => after?.desiredDrain && after.desiredDrain !== before?.desiredDrain);

/** The target says that a node is back in service, and no new drain is asked for. */
export function restorations(history: History, node?: string): Moment[] {
  if (!history.header.dialect) return history.changesOf('Node', node).filter(releases);
  const all = turnsOf(history, 'restored').filter(({ key, rv }) => lastAsked(history, key, rv)?.part === 'released');
  return node === undefined ? all : about(node, all);
}

/** The target lets a node begin. Where a dialect does not show that, its cordon does. */
export function admissions(history: History): Moment[] {
  const { dialect } = history.header;
  if (dialect?.admitted) return turnsOf(history, 'admitted');
  return history
    .changesOf('Node')
    .filter((change) =>
      dialect
        ? madeBy(change, 'controller') && change.after?.unschedulable && !change.before?.unschedulable
        : isTargeting(change),
    );
}

export function isAwaited(history: History, node: string, rv: number): boolean {
  const { dialect } = history.header;
  const facts = history.at(rv).get('Node', node);
  if (!facts || !dialect) return facts !== undefined && awaitsAcknowledgement(facts);
  return lastAsked(history, node, rv) !== undefined && !isAnswered(dialect, history.at(rv), node);
}

/** Nothing is under way on the node, and nothing is asked for. */
export function isIdle(history: History, node: string, rv: number): boolean {
  const { dialect } = history.header;
  const facts = history.at(rv).get('Node', node);
  if (!facts || isAwaited(history, node, rv)) return false;
  return dialect ? !holds(dialect, history.at(rv), 'requested', node) : isDone(facts);
}

/** What keeps the nodes from being back in service. */
export function shortfallIn(history: History): (cluster: Snapshot, rv: number) => Shortfall | undefined {
  const { dialect } = history.header;
  if (!dialect) return rolloutShortfall;
  return (cluster, rv) => {
    const asked = new Set(turnsOf(history, 'requested').flatMap((turn) => (turn.rv <= rv ? turn.key : [])));
    const all = [...asked].flatMap((node) => episodeShortfall(dialect, cluster, node) ?? []);
    // The target owes no release, and no turn to a node that waits behind one which has not been released.
    const owed = all.filter(({ clause }) => clause !== 'unreleased');
    const isOut = ({ key }: Shortfall): boolean =>
      cluster.get('Node', key)?.unschedulable === true || holds(dialect, cluster, 'admitted', key);
    return owed.find(isOut) ?? (dialect.limit && owed.length < all.length ? undefined : owed[0]);
  };
}

/** Adds to an outcome that has no witness which part of the dialect never held, and what was seen instead. */
export function unlessNeverMatched(
  history: History,
  part: 'admitted' | 'drained' | 'restored',
  outcome: Outcome,
): Outcome {
  const { dialect } = history.header;
  const [first] = turnsOf(history, part === 'restored' ? 'released' : 'requested');
  if (!dialect?.[part] || !first || outcome.verdict !== 'inconclusive' || turnsOf(history, part).length > 0)
    return outcome;
  const versions = history.of('facts').flatMap(({ rv }) => (rv >= first.rv ? rv : []));
  const seen = new Set(versions.map((rv) => describeSeen(dialect, history.at(rv), part, first.key)));
  return inconclusive(
    `the dialect's ${part} never came about. It wants that ${describePart(dialect, part, first.key)}, and saw that ${[...seen].slice(0, 5).join(', then that ')}`,
  );
}
