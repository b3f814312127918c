import {
  eventually,
  type Facts,
  fail,
  healthOf,
  healthShortfall,
  inconclusive,
  isPausedBehind,
  requirement,
} from '../../authoring.js';
import { bug, otherConfigChange, pausesIn, revertIn } from './pauses.js';

/** The reason that OpenShift's operator gives when it is a pool that holds it up. */
const poolsReason = 'RequiredPoolsFailed';

export const degradedTracksPause = requirement({
  id: 'proxy/degraded-tracks-pause',
  level: 'core',
  role: 'operator',
  kind: 'liveness',
  promise:
    'The ClusterOperator is Degraded, and still Available, while a paused master pool is behind, and clears after the revert.',
  bug,
  check(history) {
    const pause = pausesIn(history).find(({ pool }) => pool === 'master');
    const behind = pause?.retargetings[0];
    if (!pause || !behind) return inconclusive('the paused master pool never fell behind');
    const reports = history.changesOf('ClusterOperator').filter(({ rv }) => rv > behind.rv);
    // While a live cluster's API servers roll, any other part of the operator's work can fail for a moment.
    const overPool = ({ Available, AvailableReason = poolsReason }: Facts<'ClusterOperator'> = {}): boolean =>
      Available !== 'True' && (!history.live || AvailableReason === poolsReason);
    const unavailable = reports.find(
      ({ rv, before, after }) => before && !overPool(before) && overPool(after) && isPausedBehind(history.at(rv)),
    );
    if (unavailable)
      return fail('the ClusterOperator stopped being Available over a paused pool', behind.event, {
        event: unavailable.event,
        note: 'it must stay Available',
      });

    const revert = revertIn(history, 'Proxy', pause);
    const excuse = otherConfigChange(history, pause);
    if (excuse) return excuse;
    const outcome = eventually(history, {
      since: behind.rv,
      shortfall(cluster, rv) {
        const stuck = revert && rv >= revert.rv && rv < (pause.end?.rv ?? Infinity) && isPausedBehind(cluster);
        return stuck
          ? { kind: 'MachineConfigPool', key: 'master', reason: 'the master pool is still behind after the revert' }
          : healthShortfall(cluster);
      },
      witness: 'Degraded came with the change, and went with the revert',
      context: (_, rv) => [pause.start.event, behind.event, revert && revert.rv <= rv ? revert.event : undefined],
    });
    const { Available, Degraded } = revert ? healthOf(history.at(revert.rv)) : {};
    const witnessed = Degraded === 'True' && (!history.live || Available === 'True');
    return outcome.verdict === 'pass' && !witnessed
      ? inconclusive('the ClusterOperator was not seen to stay Degraded until a revert')
      : outcome;
  },
});
