import type { Labels } from '../../kube/objects.js';
import { machineClusterLabel, machineSetLabel, nodeRoleLabel } from '../../openshift/names.js';
import type { MachineSet } from '../../openshift/objects.js';

/** The providers read these to tell a worker from a master. */
const roleLabels = ['role', 'type'].map((name) => `machine.openshift.io/cluster-api-machine-${name}`);

const only = (labels: Labels = {}, names: string[]): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name]) => names.includes(name)));

/**
 * A set with no replicas, whose nodes join the pool of the same name and take no one else's pods. It takes from its
 * source only what a machine needs to boot. Anything else may belong to another controller: Hive takes a set with its
 * label for its own and deletes the real one, an autoscaler goes by annotations, and a hook blocks the undo.
 */
export function clonedMachineSet(source: MachineSet, name: string): MachineSet {
  const { template } = source.spec;
  const cluster = only({ ...source.metadata.labels, ...template.metadata.labels }, [machineClusterLabel]);
  const matchLabels = { ...cluster, [machineSetLabel]: name };
  return {
    metadata: { name, namespace: source.metadata.namespace, labels: cluster },
    spec: {
      replicas: 0,
      selector: { matchLabels },
      template: {
        metadata: { labels: { ...only(template.metadata.labels, roleLabels), ...matchLabels } },
        spec: {
          providerSpec: template.spec.providerSpec,
          metadata: { labels: { [nodeRoleLabel(name)]: '' } },
          taints: [{ key: 'nlc.invalid/test', effect: 'NoSchedule' }],
        },
      },
    },
  };
}
