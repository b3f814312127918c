import type { Cloud, Phase } from '../actors/machine-api/machine-controller.js';
import type { Fault } from '../faults/fault.js';
import type { Facts } from '../history/facts.js';
import type { Labels } from '../kube/objects.js';
import { machineSets } from '../openshift/kinds.js';
import { machineClusterLabel, machineNamespace, machineSetLabel } from '../openshift/names.js';
import type { Machine, MachineSet } from '../openshift/objects.js';
import { machinesOf, nameOf } from '../openshift/windows.js';
import type { Actors } from './actors.js';
import { markForRemoval } from './chores.js';
import { TestNode } from './test-node.js';

const clusterLabel = { [machineClusterLabel]: 'nlc' };

/** `cloud` names an entry of `Actors.clouds`. */
export function machineTemplate(
  cloud: string,
  labels: Labels,
): { metadata: { labels: Labels }; spec: Machine['spec'] } {
  return { metadata: { labels: { ...clusterLabel, ...labels } }, spec: { providerSpec: { value: { cloud } } } };
}

/** A MachineSet and its Machines. */
export class TestMachineSet {
  readonly key: string;

  constructor(
    private readonly actors: Actors,
    readonly name: string,
  ) {
    this.key = `${machineNamespace}/${name}`;
  }

  /** A set with no replicas, whose Machines come from `cloud`. */
  static async create(actors: Actors, prefix: string, cloud: Cloud, labels: Labels = {}): Promise<TestMachineSet> {
    const name = `${prefix}-${String.fromCharCode(97 + actors.clouds.size)}`;
    actors.clouds.set(name, cloud);
    const matchLabels = { ...clusterLabel, [machineSetLabel]: name };
    const spec: MachineSet['spec'] = {
      replicas: 0,
      selector: { matchLabels },
      template: machineTemplate(name, { ...matchLabels, ...labels }),
    };
    await actors.admin.create(machineSets, {
      metadata: { name, namespace: machineNamespace, labels: clusterLabel },
      spec,
    });
    return new TestMachineSet(actors, name);
  }

  get machines(): [string, Facts<'Machine'>][] {
    return machinesOf(this.actors.harness.recorder, this.key);
  }

  get nodes(): TestNode[] {
    return this.machines.flatMap(([, { node, deleting }]) =>
      node && !deleting ? [new TestNode(this.actors, node)] : [],
    );
  }

  async setReplicas(replicas: number): Promise<void> {
    await this.actors.admin.patch(machineSets, this.key, { spec: { replicas } });
  }

  /** Also waits until that many Machines run, and the others are gone. */
  async scale(replicas: number): Promise<TestNode[]> {
    await this.setReplicas(replicas);
    await this.untilRunning(replicas);
    return this.nodes;
  }

  /** Scales down by this node's Machine. */
  async remove(node: TestNode): Promise<void> {
    await markForRemoval(this.actors.harness, node.name);
    await this.scale(this.nodes.length - 1);
  }

  async delete(): Promise<void> {
    await this.actors.admin.delete(machineSets, this.key);
    await this.untilRunning(0);
  }

  /** Machines that reach the phase stay in it. */
  holdIn(phase: Phase): Fault {
    const applies = (point: string): boolean => this.machines.some(([key]) => point === `${phase} ${nameOf(key)}`);
    return this.actors.machines.phases.hold(`Machines of set ${this.name} stay in phase ${phase}`, applies);
  }

  private untilRunning(count: number): Promise<void> {
    return this.actors.harness.waits.forHarness(`${count} running Machines in set ${this.name}`, () => {
      const phases = this.machines.map(([, { phase }]) => phase ?? 'New');
      return (phases.length === count && this.nodes.length === count) || phases.sort().join(', ') || 'none';
    });
  }
}
