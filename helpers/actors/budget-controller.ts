import { budgets, pods } from '../kube/kinds.js';
import { keyOf } from '../kube/objects.js';
import { selects } from '../kube/selectors.js';
import type { ActorContext } from './context.js';
import { reconciler } from './reconciler.js';

/** Keeps the status of disruption budgets, from which the real eviction API decides. */
export function runBudgetController(context: ActorContext): void {
  const client = context.as('controller-manager');
  const wake = reconciler(context, async (key) => {
    const budget = context.recorder.objects(budgets).get(key);
    if (!budget) return;
    const { namespace, generation, resourceVersion } = budget.metadata;
    const covered = [...context.recorder.objects(pods).values()].filter(
      ({ metadata }) => metadata.namespace === namespace && selects(budget.spec.selector, metadata.labels),
    );
    // The eviction API lists a pod here before it deletes it.
    const disrupted = budget.status?.disruptedPods ?? {};
    const currentHealthy = covered.filter(
      ({ metadata, status }) => status?.phase === 'Running' && !metadata.deletionTimestamp && !disrupted[metadata.name],
    ).length;
    const desiredHealthy = Number(budget.spec.minAvailable ?? 0);
    const disruptionsAllowed = Math.max(0, currentHealthy - desiredHealthy);
    if (budget.status?.observedGeneration === generation && budget.status?.disruptionsAllowed === disruptionsAllowed)
      return;
    const status = {
      observedGeneration: generation,
      expectedPods: covered.length,
      currentHealthy,
      desiredHealthy,
      disruptionsAllowed,
    };
    await client.patch(budgets, key, { metadata: { resourceVersion }, status }, 'status');
  });
  context.recorder.on(budgets, (budget) => wake(keyOf(budget)));
  context.recorder.on(pods, () => [...context.recorder.objects(budgets).keys()].forEach(wake));
}
