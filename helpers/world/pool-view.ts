import type { Recording } from '../harness/recording.js';
import type { NodeFacts, PoolFacts } from '../history/facts.js';
import { awaitsAcknowledgement, isAvailable, isDone, membersOf, poolShortfall } from '../openshift/pools.js';

function stageOf(node: NodeFacts, target: string | undefined): string {
  if (node.desiredConfig !== target) return node.taints.length > 0 ? 'waiting and tainted' : 'waiting';
  if (isDone(node)) return node.unschedulable ? 'done but cordoned' : 'done';
  if (node.state !== 'Working') return node.state === 'Done' ? 'targeted' : (node.state ?? 'new');
  const step = `${node.desiredDrain?.split('-')[0]} ${awaitsAcknowledgement(node) ? 'requested' : 'acknowledged'}`;
  return node.unschedulable ? `${step} and cordoned` : step;
}

/** A pool as the recorder sees it, and the waits for it. It writes nothing. */
export class PoolView {
  constructor(
    protected readonly recording: Recording,
    readonly name: string,
  ) {}

  get facts(): PoolFacts | undefined {
    return this.recording.recorder.get('MachineConfigPool', this.name);
  }

  /** Whether its status is about its latest spec. */
  get observed(): boolean {
    return this.facts?.observedGeneration === this.facts?.generation;
  }

  get members(): [string, NodeFacts][] {
    return membersOf(this.recording.recorder, this.name);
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

  /** Waits until the nodes are on the pool's config, whatever its status says. */
  untilNodesUpdated(nodes: { name: string }[]): Promise<boolean> {
    return this.until('updated nodes', () =>
      nodes.every(({ name }) => {
        const node = this.recording.recorder.get('Node', name);
        return node && isDone(node) && node.currentConfig === this.facts?.target;
      }),
    );
  }

  untilUpdated(): Promise<boolean> {
    return PoolView.untilAllUpdated(this);
  }

  /** One wait for several pools: they share the controller, so progress in any of them counts. */
  static async untilAllUpdated(...all: [PoolView, ...PoolView[]]): Promise<boolean> {
    const { waits, recorder } = all[0].recording;
    all.forEach((pool) => pool.beforeWaitingForUpdate());
    const updated = (): Promise<boolean> =>
      waits.until(
        `${all.map(({ name }) => `pool ${name}`).join(' and ')} to be Updated`,
        () => all.every(({ name }) => !poolShortfall(recorder, name)) || all.map((pool) => pool.progress()).join('; '),
      );
    if (!(await updated())) return false;
    // A status that is older than a node's last change may be left from before, with the controller still behind.
    if (all.every(({ facts, members }) => members.every(([, node]) => recorder.since(node) < recorder.since(facts))))
      return true;
    await waits.settle();
    return updated();
  }

  until(goal: string, reached: () => boolean): Promise<boolean> {
    return this.recording.waits.until(`${goal} in pool ${this.name}`, () => reached() || this.progress());
  }

  protected beforeWaitingForUpdate(): void {}

  private progress(): string {
    const stages = new Map<string, number>();
    for (const [, node] of this.members) {
      const stage = stageOf(node, this.facts?.target);
      stages.set(stage, (stages.get(stage) ?? 0) + 1);
    }
    const pods = this.recording.recorder.all('Pod').length;
    const parts = [...stages].sort().map(([stage, count]) => `${count} ${stage}`);
    return [...(parts.length > 0 ? parts : ['no nodes']), ...(pods > 0 ? [`${pods} pods`] : [])].join(', ');
  }
}
