import {
  eventually,
  inconclusive,
  isSet,
  isTargeting,
  requirement,
  rolloutShortfall,
  taintSpells,
} from '../../authoring.js';
import { proxyChanges } from './pauses.js';

export const leavesNoTaints = requirement({
  id: 'proxy/leaves-no-taints',
  level: 'extended',
  role: 'controller',
  kind: 'liveness',
  promise: 'A settled pool carries none of its taints.',
  check(history) {
    const targetings = history.changesOf('Node').filter(isTargeting);
    const revert = proxyChanges(history, 'ControllerConfig').find(
      ({ rv, after }) => !isSet(after) && targetings.some((targeting) => targeting.rv < rv),
    );
    if (!revert) return inconclusive('no proxy change was reverted mid-rollout');
    // On a node that was updated, a design may leave the taint for its own daemon to remove.
    const spells = taintSpells(history).filter(({ own, node }) => own && !targetings.some(({ key }) => key === node));
    const outcome = eventually(history, {
      since: revert.rv,
      shortfall(cluster, rv) {
        const left = spells.find(
          ({ node, added, removed }) => cluster.get('Node', node) && added.rv <= rv && (removed?.rv ?? Infinity) > rv,
        );
        return left && !rolloutShortfall(cluster)
          ? {
              kind: 'Node',
              key: left.node,
              reason: `${left.node} still has the taint ${left.taint}, although its pool is Updated`,
            }
          : undefined;
      },
      witness: spells.length > 0 ? 'its taints went after a revert mid-rollout' : 'it tainted no waiting node',
      context: () => [revert.event],
    });
    return outcome.verdict === 'pass' && rolloutShortfall(history.final)
      ? inconclusive('the pool did not settle')
      : outcome;
  },
});
