import { allowedOut, holds } from '../../../helpers/dialect/state.js';
import type { StoredDialect } from '../../../helpers/history/dialect.js';
import { type Change, type History, isKind, madeBy, type OwnChange } from '../../../helpers/history/history.js';
import { fail, forEvery, type Outcome } from '../../../helpers/verdicts/requirement.js';
import { changesCordon } from './acknowledgements.js';
import { turnsOf, unlessNeverMatched } from './episodes.js';

type Step = Change | OwnChange;

const shownNodes = 6;

/** The changes of Nodes and of the dialect's objects. Where one write made two, the Node's stands for both. */
function stepsIn(history: History): Step[] {
  const own = history.of('facts').flatMap((event) => history.changeFor(event) ?? []);
  const byVersion = new Map([...own, ...history.changesOf('Node')].map((step): [number, Step] => [step.rv, step]));
  return [...byVersion.values()].sort((a, b) => a.rv - b.rv);
}

/**
 * Judges every time that the operator took an available node, by admitting it or by cordoning it. As in OpenShift's
 * protocol, room that it could have seen stays its own until it is used, or until all drains are over.
 */
export function dialectPacing(history: History, dialect: StoredDialect): Outcome {
  const requests = new Set(turnsOf(history, 'requested').map(({ rv }) => rv));
  const cordonedByIt = new Set<string>();
  const outcomes: (Outcome | undefined)[] = [];
  let out = new Map<string, Step>();
  let [room, wasQuiet] = [0, true];
  for (const step of stepsIn(history)) {
    const change = step as Change;
    if (isKind(change, 'Node') && changesCordon(change)) {
      if (change.after?.unschedulable && madeBy(change, 'controller')) cordonedByIt.add(step.key);
      else cordonedByIt.delete(step.key);
    }
    const cluster = history.at(step.rv);
    const nodes = cluster.all('Node');
    const isTaken = (node: string): boolean => cordonedByIt.has(node) || holds(dialect, cluster, 'admitted', node);
    const counted = nodes.filter(
      ([name, { ready, unschedulable }]) =>
        isTaken(name) || (dialect.limit?.counts === 'unavailable' && (!ready || unschedulable)),
    );
    const before = out;
    out = new Map(counted.map(([name]) => [name, before.get(name) ?? step]));
    const allowed = allowedOut(dialect, cluster, nodes.length);
    for (const node of [...out.keys()].filter((name) => !before.has(name) && isTaken(name) && !step.cause?.harness)) {
      const others = [...out].filter(([name]) => name !== node).slice(-shownNodes);
      outcomes.push(
        room >= 1 || out.size <= allowed
          ? undefined
          : fail(
              `${node} was taken, which put ${out.size} nodes out where the limit allows ${allowed}`,
              ...others.map(([name, { event }]) => ({ event, note: `${name} is out` })),
              { event: step.event, note: `${out.size} out, ${allowed} allowed` },
            ),
      );
      room -= 1;
    }
    room = Math.max(wasQuiet && requests.has(step.rv) ? 0 : room, allowed - out.size);
    wasQuiet = !nodes.some(([name]) => isTaken(name) || holds(dialect, cluster, 'requested', name));
  }
  return unlessNeverMatched(
    history,
    'admitted',
    forEvery('admitted node', outcomes, (outcome) => outcome),
  );
}
