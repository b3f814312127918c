import type { Recording } from '../../harness/recording.js';
import { nodes } from '../../kube/kinds.js';
import { keyOf } from '../../kube/objects.js';
import { selects } from '../../kube/selectors.js';
import { machines, pools } from '../../openshift/kinds.js';
import { nodeRoleLabel } from '../../openshift/names.js';
import { isCustomPool } from '../../openshift/pools.js';

/** Tells of what no wait would mend, and what the target must not be blamed for. Only recorded objects count. */
export function watchForDeadEnds({ recorder }: Recording, pool: string, giveUp: (reason: string) => void): void {
  // A set does not replace a Machine that has failed.
  recorder.on(machines, (machine) => {
    const facts = recorder.get('Machine', keyOf(machine));
    if (facts?.phase !== 'Failed' || facts.deleting) return;
    const { errorMessage, errorReason } = machine.status as { errorMessage?: string; errorReason?: string };
    giveUp(`Machine ${machine.metadata.name} has failed: ${errorMessage ?? errorReason ?? 'it does not say why'}`);
  });

  const checkPools = (): void => {
    const others = [...recorder.objects(pools).values()].filter(
      ({ metadata: { name } }) => name !== pool && isCustomPool(name),
    );
    for (const [name, { labels }] of recorder.all('Node')) {
      const other = nodeRoleLabel(pool) in labels && others.find(({ spec }) => selects(spec.nodeSelector, labels));
      if (other) giveUp(`pool ${other.metadata.name} also selects ${name}, and a node in two custom pools is in none`);
    }
  };
  recorder.on(nodes, checkPools);
  recorder.on(pools, checkPools);
}
