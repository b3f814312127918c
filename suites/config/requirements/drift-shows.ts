import type { History } from '../../../helpers/history/history.js';
import { type PlacedHostEvent, placedHostEvents } from '../../../helpers/openshift/hosts.js';
import { isDegraded } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { fail, inClause, inconclusive, type Outcome, requirement } from '../../../helpers/verdicts/requirement.js';
import { delivered } from './deliveries.js';

function neverShown(history: History, edit: PlacedHostEvent): Outcome {
  const reason = `${edit.node} did not report Degraded after ${edit.edited} was edited`;
  return eventually(history, {
    since: edit.rv,
    shortfall: () => ({ kind: 'Node', key: edit.node, clause: 'silent', reason }),
    witness: '',
    context: () => [edit],
  });
}

export const driftShows = requirement({
  id: 'config/drift-shows',
  since: 2,
  level: 'extended',
  role: 'daemon',
  kind: 'liveness',
  promise: 'A managed file that is edited on the host degrades the node, and its repair clears that.',
  bug: 'https://github.com/okd-project/okd/issues/411',
  check(history) {
    const [edit, repair] = placedHostEvents(history, ({ edited }) => edited?.startsWith('/') === true);
    if (!edit) return inconclusive('no file was edited');
    const { node } = edit;
    const steps = history.changesOf('Node', node).filter(({ rv }) => rv > edit.rv && rv <= (repair?.rv ?? Infinity));
    const degraded = steps.find(({ after }) => after && isDegraded(after));
    if (!degraded) return neverShown(history, edit);
    const cleared = steps.find(({ rv, after }) => rv > degraded.rv && after?.state === 'Done');
    // A daemon may put the file back by itself.
    const rewritten = placedHostEvents(history, (event) => event.node === node && event.what === 'files').some(
      ({ seq, rv }) => seq > edit.seq && rv <= (cleared?.rv ?? 0),
    );
    if (cleared && !rewritten)
      return inClause(
        'hidden',
        fail(`${node} reported Done while ${edit.edited} was still edited`, edit, degraded.event, cleared.event),
      );
    return repair ? delivered(history, node, repair.rv) : inconclusive(`${edit.edited} was not repaired`);
  },
});
