import { machineSetLabel, nodeRoleLabel } from '../../openshift/names.js';
import type { MachineSet } from '../../openshift/objects.js';

/** A copy with no replicas, whose nodes join the pool of the same name and take no one else's pods. */
export function clonedMachineSet(source: MachineSet, name: string): MachineSet {
  const { selector, template } = source.spec;
  const own = { [machineSetLabel]: name };
  const labels = { ...template.spec.metadata?.labels, [nodeRoleLabel(name)]: '' };
  const taints = [...(template.spec.taints ?? []), { key: 'nlc.invalid/test', effect: 'NoSchedule' }];
  return {
    // No annotations: they would bring an autoscaler's limits along.
    metadata: { name, namespace: source.metadata.namespace, labels: source.metadata.labels },
    spec: {
      replicas: 0,
      selector: { matchLabels: { ...selector.matchLabels, ...own } },
      template: {
        metadata: { labels: { ...template.metadata.labels, ...own } },
        spec: { ...template.spec, metadata: { ...template.spec.metadata, labels }, taints },
      },
    },
  };
}
