import {
  eventually,
  fail,
  healthOf,
  healthShortfall,
  inconclusive,
  isPausedBehind,
  requirement,
} from '../../authoring.js';
import { bug, pausesIn, revertIn } from './pauses.js';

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
    const unavailable = reports.find(
      ({ rv, before, after }) =>
        before?.Available === 'True' && after?.Available !== 'True' && isPausedBehind(history.at(rv)),
    );
    if (unavailable)
      return fail('the ClusterOperator stopped being Available over a paused pool', behind.event, {
        event: unavailable.event,
        note: 'it must stay Available',
      });

    const revert = revertIn(history, 'Proxy', pause);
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
    const witnessed = revert && healthOf(history.at(revert.rv)).Degraded === 'True';
    return outcome.verdict === 'pass' && !witnessed
      ? inconclusive('the ClusterOperator was not seen to stay Degraded until a revert')
      : outcome;
  },
});
