import { isDegraded, poolOf } from '../../../helpers/openshift/pools.js';
import { eventually } from '../../../helpers/verdicts/liveness.js';
import { forEvery, requirement } from '../../../helpers/verdicts/requirement.js';

export const retargetsDegraded = requirement({
  id: 'config/retargets-degraded',
  since: 2,
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  promise:
    'A node that failed its update is sent back once the bad MachineConfig is deleted, although it is still cordoned.',
  bug: 'https://github.com/openshift/machine-config-operator/issues/1443',
  check(history) {
    const stranded = history.changesOf('MachineConfigPool').flatMap((revert) => {
      const cluster = history.at(revert.rv);
      return cluster
        .all('Node')
        .filter(([, node]) => isDegraded(node) && poolOf(node, cluster.all('MachineConfigPool')) === revert.key)
        .filter(
          ([, node]) => revert.before?.target !== revert.after?.target && node.currentConfig === revert.after?.target,
        )
        .map(([key]) => ({ key, revert }));
    });
    return forEvery('Degraded node', stranded, ({ key, revert }) =>
      eventually(history, {
        since: revert.rv,
        shortfall(cluster) {
          const [wanted, node] = [cluster.get('MachineConfigPool', revert.key)?.target, cluster.get('Node', key)];
          const reason = `${key} is still sent to ${node?.desiredConfig}, on which it failed, and not back to ${wanted}`;
          return node && node.desiredConfig !== wanted
            ? { kind: 'Node', key, clause: 'untargeted', reason }
            : undefined;
        },
        witness: 'it was sent back',
        context: () => [revert.event],
      }),
    );
  },
});
