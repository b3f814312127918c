import { keyOf, type Node } from '../../../helpers/kube/objects.js';
import { selects } from '../../../helpers/kube/selectors.js';
import { windowsAnnotation, windowsMachineLabel } from '../../../helpers/openshift/names.js';
import type { Machine, MachineSet } from '../../../helpers/openshift/objects.js';
import { has } from '../defects.js';

export const addressOf = (object: Machine | Node): string | undefined =>
  object.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address;

/** The Windows Machines that are not being deleted, with their Nodes and their sets. */
export class Fleet {
  private readonly machines: Machine[];

  constructor(
    machines: Machine[],
    private readonly nodes: Node[],
    readonly sets: MachineSet[],
  ) {
    const isWindows = ({ metadata }: Machine): boolean =>
      selects({ matchLabels: windowsMachineLabel }, metadata.labels) || has('rotate-linux-machines');
    this.machines = machines.filter((machine) => isWindows(machine) && !machine.metadata.deletionTimestamp);
    if (has('crash-on-stray-machine') && this.machines.some(({ metadata }) => !metadata.ownerReferences))
      process.exit(2);
  }

  membersOf(set: MachineSet): Machine[] {
    return this.machines.filter(({ metadata }) => metadata.ownerReferences?.[0]?.uid === set.metadata.uid);
  }

  nodeOf({ status }: Machine): Node | undefined {
    return this.nodes.find(({ metadata }) => metadata.uid === status?.nodeRef?.uid);
  }

  isConfigured(machine: Machine): boolean {
    const node = this.nodeOf(machine);
    return (
      node !== undefined &&
      (has('rotate-linux-machines') || node.metadata.annotations?.[windowsAnnotation.version] !== undefined)
    );
  }

  unconfigured(): string[] {
    return this.machines.filter((machine) => addressOf(machine) && !this.isConfigured(machine)).map(keyOf);
  }
}
