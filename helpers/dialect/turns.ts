// The episodes of a history under a dialect.
import type { EventOf } from '../history/events.js';
import type { History } from '../history/history.js';
import { isPerNode, nodeOfKey, theNode } from './dialect.js';
import { factsOf, type Part } from './facts.js';
import { holds } from './state.js';

/** A change after which a part of the episode holds that did not before. `released` is the end of `requested`. */
export interface Turn {
  key: string;
  part: Part | 'released';
  rv: number;
  event: EventOf<'object' | 'facts'>;
  cause?: EventOf<'request'>;
}

const found = new WeakMap<History, Turn[]>();

function findTurns(history: History): Turn[] {
  const { dialect } = history.header;
  if (!dialect) return [];
  const changes = [...factsOf(dialect)]
    .flatMap(([of, kind]) => history.changesOf(kind).map((change) => ({ of, change })))
    .concat(history.changesOf('Node').map((change) => ({ of: theNode, change: change as never })))
    .sort((a, b) => a.change.rv - b.change.rv);
  const holding = new Map<string, boolean>();
  return changes.flatMap(({ of, change: { key, rv, event, cause } }) => {
    const cluster = history.at(rv);
    const object = dialect.objects[of] ?? { key };
    const nodes = isPerNode(object) ? [nodeOfKey(object.key, key) ?? ''] : cluster.all('Node').map(([name]) => name);
    return nodes
      .filter((node) => cluster.get('Node', node))
      .flatMap((node) => {
        const flipped = (['requested', 'admitted', 'drained', 'restored'] as const).flatMap((part): Turn['part'][] => {
          const [before, now] = [holding.get(`${part} ${node}`), holds(dialect, cluster, part, node)];
          holding.set(`${part} ${node}`, now);
          if (before === undefined || before === now) return [];
          return now ? [part] : part === 'requested' ? ['released'] : [];
        });
        // What comes about by the node's own write is not the operator's answer.
        const asked = flipped.filter((part) => part === 'requested' || part === 'released');
        return (cause?.harness || (!cause && asked.length > 0) ? asked : flipped).map((part) => ({
          key: node,
          part,
          rv,
          event,
          cause,
        }));
      });
  });
}

/** In the order in which they were committed. */
export function turnsIn(history: History): Turn[] {
  if (!found.has(history)) found.set(history, findTurns(history));
  return found.get(history) ?? [];
}

/** The node's last request or release, up to a version. */
export const lastAsked = (history: History, node: string, upTo: number): Turn | undefined =>
  turnsIn(history).findLast(
    ({ key, part, rv }) => key === node && rv <= upTo && (part === 'requested' || part === 'released'),
  );
