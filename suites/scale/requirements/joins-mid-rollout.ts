import { poolOf, rolloutShortfall } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { allOf, inconclusive, requirement } from '../../../helpers/verdicts/requirement.js';
import { pacing } from '../../drain/requirements/pacing.js';

export const joinsMidRollout = requirement({
  id: 'scale/joins-mid-rollout',
  level: 'core',
  role: 'controller',
  kind: 'liveness',
  promise: 'A node that joins mid-rollout ends on the new config, within maxUnavailable.',
  check(history) {
    const arrival = history.changesOf('Node').find(({ rv, before, after }) => {
      if (before || !after) return false;
      const cluster = history.at(rv);
      return (
        after.currentConfig !==
        cluster.get('MachineConfigPool', poolOf(after, cluster.all('MachineConfigPool')) ?? '')?.target
      );
    });
    if (!arrival) return inconclusive('no node joined on an old config');
    const witness = `${arrival.key} joined mid-rollout and ended on the new config`;
    return allOf(
      eventually(history, { since: arrival.rv, shortfall: rolloutShortfall, witness, context: () => [arrival.event] }),
      pacing(history),
    );
  },
});
