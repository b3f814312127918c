import pMap from 'p-map';
import type { DaemonStep } from '../actors/hostless-daemon.js';
import { fakeNodeTaint } from '../actors/kubelet.js';
import type { Fault } from '../faults/fault.js';
import { manyRequests } from '../kube/client.js';
import { annotations, nodeRoleLabel } from '../openshift/names.js';
import type { Actors } from './actors.js';
import type { Create } from './chores.js';
import { Pool } from './pool.js';
import { TestNode } from './test-node.js';

type Tuple<T, N extends number, Built extends T[] = []> = number extends N
  ? T[]
  : Built['length'] extends N
    ? Built
    : Tuple<T, N, [...Built, T]>;

/** A MachineConfigPool and its nodes. */
export class TestPool extends Pool {
  protected readonly create: Create = (kind, object) => this.admin.create(kind, object);
  private readonly hostless: string[] = [];
  private configChanges = 0;

  constructor(
    private readonly actors: Actors,
    name: string,
  ) {
    super(actors.harness, name);
  }

  get nodes(): TestNode[] {
    return this.members.map(([name]) => new TestNode(this.actors, name));
  }

  /** Nodes with no host, Done on the pool's config. */
  async addNodes<N extends number>(count: N): Promise<Tuple<TestNode, N>> {
    await this.untilRendered();
    // With a made-up name, a target that renders nothing can still show how it drains.
    const config = this.facts?.target ?? `rendered-${this.name}-none`;
    const names = Array.from({ length: count }, (_, index) => `${this.name}-${this.hostless.length + index + 1}`);
    return (await pMap(names, (name) => this.registerHostless(name, config), manyRequests)) as Tuple<TestNode, N>;
  }

  async registerHostless(name: string, config: string, providerID?: string): Promise<TestNode> {
    this.hostless.push(name);
    const roles = this.name === 'master' ? ['master'] : ['worker', this.name];
    const labels = Object.fromEntries(roles.map((role) => [nodeRoleLabel(role), '']));
    const initial = annotations({ currentConfig: config, desiredConfig: config, state: 'Done' });
    await this.actors.kubelet.register({ metadata: { name, labels, annotations: initial }, spec: { providerID } });
    this.actors.daemon.serve(name);
    return new TestNode(this.actors, name);
  }

  async addNode(): Promise<TestNode> {
    return (await this.addNodes(1))[0];
  }

  /** A node that the target itself has cordoned and drained. */
  async addDrainedNode(): Promise<TestNode> {
    const node = await this.addNode();
    await node.requestDrain();
    await node.untilAcknowledged();
    return node;
  }

  /** The pool's hostless nodes take their updates with no drain and no reboot. */
  skipDrains(): void {
    for (const name of this.hostless) this.actors.daemon.undrained.add(name);
  }

  /** The daemons of the pool's hostless nodes stop before this step. */
  holdDaemons(step: DaemonStep): Fault {
    const description = `the daemons of pool ${this.name} wait at their ${step}`;
    return this.actors.daemon.steps.hold(
      description,
      (point) => this.hostless.some((name) => point === `${step} ${name}`),
      true,
    );
  }

  /** The first node that the target sends to the pool's new config. */
  async untilTargeted(): Promise<TestNode | undefined> {
    const targeted = (): TestNode | undefined =>
      this.nodes.find(({ facts }) => facts?.desiredConfig === this.facts?.target);
    await this.until('a targeted node', () => targeted() !== undefined);
    return targeted();
  }

  untilUntainted(): Promise<boolean> {
    return this.until('nodes without taints', () =>
      this.members.every(([, node]) => node.taints.every((taint) => taint.startsWith(fakeNodeTaint.key))),
    );
  }

  protected newConfigName(): string {
    return `99-nlc-${this.name}-${(this.configChanges += 1)}`;
  }

  /** Nodes for which the scenario has spoken go back to their daemons. */
  protected override beforeWaitingForUpdate(): void {
    this.hostless.forEach((name) => this.actors.daemon.serve(name));
  }
}
