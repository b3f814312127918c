// A dialect's acknowledgement does not name its request, so the two are paired by their order.
import { holds } from '../../../helpers/dialect/state.js';
import { lastAsked, type Turn, turnsIn } from '../../../helpers/dialect/turns.js';
import type { StoredDialect } from '../../../helpers/history/dialect.js';
import type { History } from '../../../helpers/history/history.js';

/** Whether the episode before this request got no answer at all. Its late answer would look like this one's. */
function followsUnanswered(own: Turn[], request: Turn): boolean {
  const earlier = own.filter(({ rv }) => rv < request.rv);
  const last = earlier.findLast(({ part }) => part === 'requested');
  return (
    last !== undefined && !earlier.some(({ part, rv }) => rv > last.rv && (part === 'drained' || part === 'restored'))
  );
}

/** Each acknowledgement that can only be of one request, with that request. */
export function pairedByOrder(
  history: History,
  dialect: StoredDialect,
  verb: 'drain' | 'uncordon',
): [answer: Turn, request: Turn][] {
  return turnsIn(history).flatMap((turn): [Turn, Turn][] => {
    const { key, rv, part } = turn;
    const own = turnsIn(history).filter((other) => other.key === key);
    const asked = lastAsked(history, key, rv);
    if (verb === 'uncordon') return part === 'restored' && asked?.part === 'released' ? [[turn, asked]] : [];
    if (part === 'drained') return asked?.part === 'requested' && !followsUnanswered(own, asked) ? [[turn, asked]] : [];
    // An acknowledgement that is left over from a finished episode answers the next request at once.
    const finished = own.findLast((other) => other.rv < rv)?.part === 'restored';
    return part === 'requested' && finished && holds(dialect, history.at(rv), 'drained', key) ? [[turn, turn]] : [];
  });
}
