// Steps of an administrator that are the same in the lab and on a live cluster.
import type { Recording } from '../harness/recording.js';
import { budgets, type Kind } from '../kube/kinds.js';
import { type DisruptionBudget, keyOf, type KubeObject } from '../kube/objects.js';
import { machines } from '../openshift/kinds.js';
import { machineAnnotation } from '../openshift/names.js';

/** On a live cluster it journals the object first. */
export type Create = <T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>) => Promise<unknown>;

/** Resolves once the budget allows no eviction. */
export async function addBlockingBudget(
  { waits, recorder }: Recording,
  create: Create,
  budget: DisruptionBudget,
): Promise<void> {
  await create(budgets, budget);
  await waits.forHarness(
    'the budget to take effect',
    () => recorder.get('PodDisruptionBudget', keyOf(budget))?.disruptionsAllowed === 0 || 'not yet',
  );
}

/** The next scale-down of its set takes this node's Machine. */
export async function markForRemoval(recording: Recording, node: string): Promise<void> {
  const [key] = recording.recorder.all('Machine').find(([, machine]) => machine.node === node) ?? [];
  const annotations = { [machineAnnotation.delete]: 'true' };
  if (key) await recording.as('admin').patch(machines, key, { metadata: { annotations } });
}
