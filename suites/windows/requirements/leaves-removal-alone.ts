import { type History, madeBy, succeeded } from '../../../helpers/history/history.js';
import { nameOf } from '../../../helpers/openshift/windows.js';
import {
  fail,
  forEvery,
  inClause,
  inconclusive,
  type Outcome,
  requirement,
} from '../../../helpers/verdicts/requirement.js';
import { deletionsIn } from './rotations.js';

/** The Machine API drains nothing once the Node is gone, or the Machine asks it not to. */
function skippedDrain(history: History): Outcome | undefined {
  const note = 'the node is never drained';
  for (const change of history.changes.filter((step) => madeBy(step, 'windows'))) {
    const { key, rv, event } = change;
    const [machine] =
      history
        .at(rv)
        .all('Machine')
        .find(([, { node }]) => node === key) ?? [];
    if (change.kind === 'Node' && !change.after && machine)
      return fail(`it deleted the Node of Machine ${nameOf(machine)} itself`, { event, note });
    if (
      change.kind === 'Machine' &&
      history.at(rv).get('Machine', key)?.skipsDrain &&
      !history.at(rv - 1).get('Machine', key)?.skipsDrain
    )
      return fail(`it exempted Machine ${nameOf(key)} from its drain`, { event, note });
  }
  return undefined;
}

export const leavesRemovalAlone = requirement({
  id: 'windows/leaves-removal-alone',
  level: 'core',
  role: 'windows',
  kind: 'safety',
  since: 2,
  promise: "It leaves a Machine's drain and shutdown to the Machine API.",
  check: (history) =>
    skippedDrain(history) ??
    forEvery('deleted Machine', deletionsIn(history), ({ key, rv, before: { node }, event }) => {
      const end = history.changesOf('Machine', key).find((change) => change.rv >= rv && !change.after);
      if (!end || !node) return inconclusive('no Machine with a Node was seen to go');
      // The Machine API deletes the Node before it lets the Machine go.
      if (!history.at(end.rv).get('Node', node)) return undefined;
      const edit = history
        .of('request')
        .findLast(
          (request) =>
            request.actor === 'windows' &&
            request.resource === 'machines' &&
            request.key === key &&
            (request.verb === 'patch' || request.verb === 'update') &&
            succeeded(request),
        );
      if (!edit) return inconclusive(`someone else let Machine ${nameOf(key)} go early`);
      const reason = `Machine ${nameOf(key)} lost its finalizer, and went before its host was shut down`;
      return inClause('finalizer', fail(reason, event, edit, { event: end.event, note: `${node} is still there` }));
    }),
});
