import { repels } from '../../../helpers/dialect/state.js';
import { type Change, type History, madeBy } from '../../../helpers/history/history.js';
import { poolOf } from '../../../helpers/openshift/pools.js';
import { fail, forEvery, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { drainRequests, type Moment, restorations, turnsOf } from './episodes.js';
import { requestsDrain } from './releases.js';

function closure({ before, after }: Change<'Node'>): string | undefined {
  if (after?.unschedulable && !before?.unschedulable) return 'cordoned';
  const taint = after?.taints.find((added) => repels(added) && !before?.taints.includes(added));
  return taint && `tainted ${taint}`;
}

/** The version from which the node is due for its next update, for which a controller may cordon it early. */
function dueFrom(history: History, { key, rv }: Moment): number {
  if (history.header.dialect) return drainRequests(history, key).find((request) => request.rv > rv)?.rv ?? Infinity;
  const cluster = history.at(rv);
  const after = cluster.get('Node', key);
  const pool = (after && poolOf(after, cluster.all('MachineConfigPool'))) ?? '';
  if (cluster.get('MachineConfigPool', pool)?.target !== after?.desiredConfig) return rv;
  const retargeting = history
    .changesOf('MachineConfigPool', pool)
    .find((step) => step.rv > rv && step.after?.target !== after?.desiredConfig);
  const next = history
    .changesOf('Node', key)
    .find(
      (step) =>
        step.rv > rv &&
        (requestsDrain(step) ||
          step.after?.desiredConfig !== after?.desiredConfig ||
          (step.after && poolOf(step.after, history.at(step.rv).all('MachineConfigPool')) !== pool)),
    );
  return Math.min(retargeting?.rv ?? Infinity, next?.rv ?? Infinity);
}

export const staysReleased = requirement({
  id: 'drain/stays-released',
  level: 'core',
  role: 'controller',
  kind: 'safety',
  since: 2,
  promise: 'A node whose uncordon it has acknowledged stays schedulable until its next drain or update.',
  inDialects: ['drained'],
  check: (history) =>
    forEvery('released node', restorations(history), (release) => {
      const end = dueFrom(history, release);
      const again = history
        .changesOf('Node', release.key)
        .find((step) => step.rv > release.rv && step.rv < end && madeBy(step, 'controller') && closure(step));
      if (again)
        return fail(`${release.key} was ${closure(again)} after its release`, release.event, {
          event: again.event,
          note: 'no drain is requested',
        });
      const claim = turnsOf(history, 'drained').find(
        ({ key, rv }) => key === release.key && rv > release.rv && rv < end,
      );
      if (claim)
        return fail(`${release.key} was reported as drained after its release`, release.event, {
          event: claim.event,
          note: 'the next request would take this for its answer',
        });
      return history.of('settled').some(({ since, rv }) => since >= release.rv && rv < end)
        ? undefined
        : inconclusive('no node was watched after its release');
    }),
});
