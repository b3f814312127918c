import pMap from 'p-map';
import type { DaemonStep } from '../actors/hostless-daemon.js';
import { fakeNodeTaint } from '../actors/kubelet.js';
import type { Fault } from '../faults/fault.js';
import type { RequestMatch } from '../faults/rules.js';
import { manyRequests } from '../kube/client.js';
import { annotations, nodeRoleLabel } from '../openshift/names.js';
import { nodeShortfall } from '../openshift/pools.js';
import type { Actors } from './actors.js';
import type { Create } from './chores.js';
import { writeTo } from './faults.js';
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
  /** In a dialect, the version of the last request that a change has led to. */
  lastRequest = 0;
  protected added = 0;
  private readonly hostless: string[] = [];
  private configChanges = 0;

  constructor(
    protected readonly actors: Actors,
    name: string,
  ) {
    super(actors.harness, name);
  }

  get nodes(): TestNode[] {
    return this.members.map(([name]) => new TestNode(this.actors, name));
  }

  /** The write with which the target lets any node begin its update. */
  get targeting(): RequestMatch {
    return writeTo('any node', 'desiredConfig');
  }

  get firstWriteOfRollout(): RequestMatch {
    return { verbs: ['patch', 'update'], resource: 'machineconfigpools', key: this.name, field: 'target' };
  }

  /** Groups of nodes that can be drained at the same time. OpenShift's controller serves every request at once. */
  inTurns<N extends TestNode>(nodes: N[]): N[][] {
    return [nodes];
  }

  /** A controller that only drains is waited for once, and for nothing else that pools owe. */
  override async untilRendered(): Promise<boolean> {
    if (this.facts?.target !== undefined) return true;
    this.actors.rendersNothing ||= !(await super.untilRendered());
    return !this.actors.rendersNothing;
  }

  override untilCounted(): Promise<boolean> {
    return this.isUnrendered ? this.recording.waits.settle().then(() => false) : super.untilCounted();
  }

  override async untilUpdated(): Promise<boolean> {
    if (!this.isUnrendered) return super.untilUpdated();
    this.beforeWaitingForUpdate();
    await this.until('nodes at rest', () =>
      this.members.every(([name, node]) => !nodeShortfall(name, node, node.desiredConfig)),
    );
    return false;
  }

  /** Nodes with no host, Done on the pool's config. */
  async addNodes<N extends number>(count: N): Promise<Tuple<TestNode, N>> {
    const first = this.added + 1;
    this.added += count;
    await this.untilRendered();
    // With a made-up name, a target that renders nothing can still show how it drains.
    const config = this.facts?.target ?? `rendered-${this.name}-none`;
    const names = Array.from({ length: count }, (_, index) => `${this.name}-${first + index}`);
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
    const targeted = (): TestNode | undefined => this.nodes.find((node) => this.isTargeted(node));
    await this.until('a targeted node', () => targeted() !== undefined);
    return targeted();
  }

  /** Whether the target has sent the node to the pool's config. */
  isTargeted({ facts }: TestNode): boolean {
    return facts?.desiredConfig === this.facts?.target;
  }

  untilUntainted(): Promise<boolean> {
    return this.until('nodes without taints', () =>
      this.members.every(([, node]) => node.taints.every((taint) => taint.startsWith(fakeNodeTaint.key))),
    );
  }

  private get isUnrendered(): boolean {
    return this.actors.rendersNothing && this.facts?.target === undefined;
  }

  protected newConfigName(): string {
    return `99-nlc-${this.name}-${(this.configChanges += 1)}`;
  }

  /** Nodes for which the scenario has spoken go back to their daemons. */
  protected override beforeWaitingForUpdate(): void {
    this.hostless.forEach((name) => this.actors.daemon.serve(name));
  }
}
