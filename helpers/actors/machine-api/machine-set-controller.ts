import { isDeepStrictEqual } from 'node:util';
import { nodes } from '../../kube/kinds.js';
import { keyOf } from '../../kube/objects.js';
import { selects } from '../../kube/selectors.js';
import { machines, machineSets } from '../../openshift/kinds.js';
import { machineAnnotation } from '../../openshift/names.js';
import type { Machine, MachineSet } from '../../openshift/objects.js';
import type { ActorContext } from '../context.js';
import { reconciler } from '../reconciler.js';

const ownerOf = ({ metadata }: Machine): string | undefined => metadata.ownerReferences?.[0]?.uid;

function isMarked({ metadata, status }: Machine): boolean {
  return Boolean(
    metadata.annotations?.[machineAnnotation.delete] ||
    metadata.annotations?.[machineAnnotation.oldDelete] ||
    status?.errorReason,
  );
}

/** `members` are oldest first. The policy Random uses no randomness. */
export function deletionOrder(members: Machine[], policy: MachineSet['spec']['deletePolicy'] = 'Random'): Machine[] {
  const rank = (machine: Machine): number =>
    isMarked(machine) ? 0 : policy === 'Random' && !machine.status?.nodeRef ? 1 : 2;
  return (policy === 'Newest' ? members.toReversed() : members).toSorted((a, b) => rank(a) - rank(b));
}

/** Keeps each set at its replicas. A Machine that is being deleted no longer counts, so its replacement comes at once. */
export function runMachineSetController(context: ActorContext): void {
  const client = context.as('machine-api');
  const deleted = new Set<string>();
  let created = 0;
  const living = (): Machine[] =>
    [...context.recorder.objects(machines).values()].filter(
      ({ metadata }) => !metadata.deletionTimestamp && !deleted.has(metadata.uid ?? ''),
    );
  const remove = (machine: Machine): Promise<void> => {
    deleted.add(machine.metadata.uid ?? '');
    return client.delete(machines, keyOf(machine));
  };

  const wake = reconciler(context, async (key) => {
    const set = context.recorder.objects(machineSets).get(key);
    if (!set) return;
    const { name, namespace, uid = '', generation } = set.metadata;
    const { replicas = 1, selector, template, deletePolicy } = set.spec;
    const ownerReferences = [
      { apiVersion: machineSets.apiVersion, kind: machineSets.kind, name, uid, controller: true },
    ];
    for (const orphan of living().filter(
      (machine) => !ownerOf(machine) && selects(selector, machine.metadata.labels),
    )) {
      await client.patch(machines, keyOf(orphan), { metadata: { ownerReferences } });
    }
    const members = living().filter((machine) => ownerOf(machine) === uid);
    for (let count = members.length; count < replicas; count++) {
      const metadata = { ...template.metadata, name: `${name}-${(created += 1)}`, namespace, ownerReferences };
      await client.create(machines, { metadata, spec: template.spec });
    }
    await Promise.all(
      deletionOrder(members, deletePolicy)
        .slice(0, Math.max(0, members.length - replicas))
        .map(remove),
    );

    const ready = members.filter(
      ({ status }) => context.recorder.get('Node', status?.nodeRef?.name ?? '')?.ready,
    ).length;
    const labelSelector = Object.entries(selector.matchLabels ?? {})
      .map((pair) => pair.join('='))
      .join();
    const status = {
      replicas: members.length,
      readyReplicas: ready,
      availableReplicas: ready,
      observedGeneration: generation,
      labelSelector,
    };
    if (!isDeepStrictEqual(status, set.status)) await client.patch(machineSets, key, { status }, 'status');
  });

  const wakeAll = (): void => [...context.recorder.objects(machineSets).keys()].forEach(wake);
  context.recorder.on(machines, wakeAll);
  context.recorder.on(nodes, wakeAll);
  context.recorder.on(machineSets, (set, gone) => {
    // The garbage collector's part.
    if (gone)
      context.inBackground(
        Promise.all(
          living()
            .filter((machine) => ownerOf(machine) === set.metadata.uid)
            .map(remove),
        ),
      );
    else wake(keyOf(set));
  });
}
