import type { DaemonStep } from '../actors/hostless-daemon.js';
import type { Fault } from '../faults/fault.js';
import type { NodeFacts, PoolFacts } from '../history/facts.js';
import { machineConfigs, pools } from '../kube/kinds.js';
import { annotations, nodeRoleLabel } from '../kube/names.js';
import type { MachineConfig } from '../kube/objects.js';
import { mapConcurrently } from '../system/concurrency.js';
import { awaitsAcknowledgement, isAvailable, isDone, membersOf, poolShortfall } from '../verdicts/pools.js';
import { configObject, fileSpec } from './baseline.js';
import type { Parties } from './parties.js';
import { TestNode } from './test-node.js';

type Tuple<T, N extends number, Built extends T[] = []> = number extends N
  ? T[]
  : Built['length'] extends N
    ? Built
    : Tuple<T, N, [...Built, T]>;

function stageOf(node: NodeFacts, target: string | undefined): string {
  if (node.desiredConfig !== target) return node.taints.length > 0 ? 'waiting and tainted' : 'waiting';
  if (isDone(node)) return node.unschedulable ? 'done but cordoned' : 'done';
  if (node.state !== 'Working') return node.state === 'Done' ? 'targeted' : (node.state ?? 'new');
  const step = `${node.desiredDrain?.split('-')[0]} ${awaitsAcknowledgement(node) ? 'requested' : 'acknowledged'}`;
  return node.unschedulable ? `${step} and cordoned` : step;
}

/** A MachineConfigPool and its nodes. */
export class TestPool {
  private readonly hostless: string[] = [];
  private configChanges = 0;

  constructor(
    private readonly parties: Parties,
    readonly name: string,
  ) {}

  get facts(): PoolFacts | undefined {
    return this.parties.rig.recorder.get('MachineConfigPool', this.name);
  }

  /** Whether its status is about its latest spec. */
  get observed(): boolean {
    return this.facts?.observedGeneration === this.facts?.generation;
  }

  get nodes(): TestNode[] {
    return this.members.map(([name]) => new TestNode(this.parties, name));
  }

  /** Nodes with no host, Done on the pool's config. */
  async addNodes<N extends number>(count: N): Promise<Tuple<TestNode, N>> {
    await this.untilRendered();
    // With a made-up name, a target that renders nothing can still show how it drains.
    const config = this.facts?.target ?? `rendered-${this.name}-none`;
    const names = Array.from({ length: count }, (_, index) => `${this.name}-${this.hostless.length + index + 1}`);
    return (await mapConcurrently(names, (name) => this.registerHostless(name, config))) as Tuple<TestNode, N>;
  }

  async registerHostless(name: string, config: string, providerID?: string): Promise<TestNode> {
    this.hostless.push(name);
    const roles = this.name === 'master' ? ['master'] : ['worker', this.name];
    const labels = Object.fromEntries(roles.map((role) => [nodeRoleLabel(role), '']));
    const initial = annotations({ currentConfig: config, desiredConfig: config, state: 'Done' });
    await this.parties.kubelet.register({ metadata: { name, labels, annotations: initial }, spec: { providerID } });
    this.parties.daemon.serve(name);
    return new TestNode(this.parties, name);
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

  async setMaxUnavailable(maxUnavailable: number | `${number}%`): Promise<void> {
    await this.parties.admin.patch(pools, this.name, { spec: { maxUnavailable } });
  }

  /** Also waits until the pool's status shows that the target has seen the pause. */
  async pause(): Promise<void> {
    await this.parties.admin.patch(pools, this.name, { spec: { paused: true } });
    await this.until('a status that knows of the pause', () => this.observed);
  }

  async unpause(): Promise<void> {
    await this.parties.admin.patch(pools, this.name, { spec: { paused: false } });
  }

  /** The pool's hostless nodes take their updates with no drain and no reboot. */
  skipDrains(): void {
    for (const name of this.hostless) this.parties.daemon.undrained.add(name);
  }

  /** Adds a MachineConfig, a new file by default, and waits until the pool has a new rendered config. */
  async changeConfig(spec?: MachineConfig['spec']): Promise<void> {
    const before = this.facts?.target;
    const name = `99-nlc-${this.name}-${(this.configChanges += 1)}`;
    await this.parties.admin.create(
      machineConfigs,
      configObject(name, this.name, spec ?? fileSpec(`/etc/nlc/${name}`, name)),
    );
    await this.until('a new rendered config', () => this.facts?.target !== before);
  }

  /** The daemons of the pool's hostless nodes stop before this step. */
  holdDaemons(step: DaemonStep): Fault {
    const description = `the daemons of pool ${this.name} wait at their ${step}`;
    return this.parties.daemon.steps.hold(
      description,
      (point) => this.hostless.some((name) => point === `${step} ${name}`),
      true,
    );
  }

  untilRendered(): Promise<boolean> {
    return this.until('a rendered config', () => this.facts?.target !== undefined);
  }

  /** Waits until the pool's status shows that the target has seen its nodes and its spec as they are now. */
  untilCounted(): Promise<boolean> {
    return this.until('a status that counts its nodes', () => {
      const { members, facts } = this;
      const unavailable = members.filter(([, node]) => !isAvailable(node)).length;
      return this.observed && facts?.machineCount === members.length && facts.unavailableMachineCount === unavailable;
    });
  }

  /** The first node that the target sends to the pool's new config. */
  async untilTargeted(): Promise<TestNode | undefined> {
    const targeted = (): TestNode | undefined =>
      this.nodes.find(({ facts }) => facts?.desiredConfig === this.facts?.target);
    await this.until('a targeted node', () => targeted() !== undefined);
    return targeted();
  }

  /** Waits until the nodes are on the pool's config, whatever its status says. */
  untilNodesUpdated(nodes: TestNode[]): Promise<boolean> {
    return this.until('updated nodes', () =>
      nodes.every(({ facts }) => facts && isDone(facts) && facts.currentConfig === this.facts?.target),
    );
  }

  untilUntainted(): Promise<boolean> {
    return this.until('nodes without taints', () => this.members.every(([, node]) => node.taints.length === 0));
  }

  /** Hands scripted nodes back to their daemons, and waits for the end of the rollout. */
  untilUpdated(): Promise<boolean> {
    return TestPool.untilAllUpdated(this);
  }

  /** One wait for several pools: they share the controller, so progress in any of them counts. */
  static untilAllUpdated(...all: [TestPool, ...TestPool[]]): Promise<boolean> {
    const { rig, daemon } = all[0].parties;
    for (const pool of all) pool.hostless.forEach((name) => daemon.serve(name));
    return rig.waits.until(
      `${all.map(({ name }) => `pool ${name}`).join(' and ')} to be Updated`,
      () =>
        all.every(({ name }) => !poolShortfall(rig.recorder, name)) || all.map((pool) => pool.progress()).join('; '),
    );
  }

  private get members(): [string, NodeFacts][] {
    return membersOf(this.parties.rig.recorder, this.name);
  }

  private until(goal: string, reached: () => boolean): Promise<boolean> {
    return this.parties.rig.waits.until(`${goal} in pool ${this.name}`, () => reached() || this.progress());
  }

  private progress(): string {
    const stages = new Map<string, number>();
    for (const [, node] of this.members) {
      const stage = stageOf(node, this.facts?.target);
      stages.set(stage, (stages.get(stage) ?? 0) + 1);
    }
    const pods = this.parties.rig.recorder.all('Pod').length;
    const parts = [...stages].sort().map(([stage, count]) => `${count} ${stage}`);
    return [...(parts.length > 0 ? parts : ['no nodes']), ...(pods > 0 ? [`${pods} pods`] : [])].join(', ');
  }
}
