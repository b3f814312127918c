import pMap from 'p-map';
import type { DialectAgent } from '../actors/dialect-agent.js';
import type { DaemonStep } from '../actors/hostless-daemon.js';
import { kindOf } from '../dialect/facts.js';
import { describePart, episodeShortfall, holds, keyFor, owedPart, permittingPart } from '../dialect/state.js';
import type { Fault } from '../faults/fault.js';
import type { RequestMatch } from '../faults/rules.js';
import type { Reading, StoredDialect } from '../history/dialect.js';
import { manyRequests } from '../kube/client.js';
import { nodeRoleLabel } from '../openshift/names.js';
import type { Actors } from './actors.js';
import { DialectNode, writeOfPart } from './dialect-node.js';
import type { TestNode } from './test-node.js';
import { TestPool } from './test-pool.js';

function patchFor({ source, name = '' }: Reading, value: number | string): object {
  if (source !== 'field') return { metadata: { [`${source}s`]: { [name]: String(value) } } };
  return name.split('.').reduceRight<unknown>((inner, step) => ({ [step]: inner }), value) as object;
}

/** A dialect has no pools, so this one has all nodes. A change of its config is a drain that each of them asks for. */
export class DialectPool extends TestPool {
  override lastRequest = 0;
  private readonly dialect: StoredDialect;
  private readonly joined: string[] = [];
  private bystander: Promise<void> | undefined;
  private asking: Promise<void> | undefined;

  constructor(
    actors: Actors,
    private readonly agent: DialectAgent,
  ) {
    super(actors, 'worker');
    this.dialect = agent.dialect.stored;
  }

  override get nodes(): DialectNode[] {
    return this.joined.map((name) => new DialectNode(this.actors, name, this.agent)).filter(({ facts }) => facts);
  }

  override get targeting(): RequestMatch {
    return writeOfPart(this.dialect, 'admitted');
  }

  override get firstWriteOfRollout(): RequestMatch {
    return this.targeting;
  }

  override inTurns<N extends TestNode>(nodes: N[]): N[][] {
    return this.dialect.limit ? nodes.map((node) => [node]) : [nodes];
  }

  override async registerHostless(name: string): Promise<TestNode> {
    this.joined.push(name);
    // An operator may not drain the only node of a cluster, and a real one has a control plane.
    await (this.bystander ??= this.agent.join('control-plane', { [nodeRoleLabel('control-plane')]: '' }));
    await this.agent.join(name, { [nodeRoleLabel('worker')]: '' });
    return new DialectNode(this.actors, name, this.agent);
  }

  /** There is nothing to render, and so only its first request shows that the target has started. */
  override untilRendered(): Promise<boolean> {
    const { waits, apiProxy } = this.actors.harness;
    return waits.until('a first request of the controller', () => apiProxy.heardFrom.has('controller') || 'none yet');
  }

  /** No status shows what the target has seen. */
  override async untilCounted(): Promise<boolean> {
    await this.recording.waits.settle();
    return true;
  }

  /** It leaves a fixed limit as it is. */
  override async setMaxUnavailable(wanted: number | `${number}%`): Promise<void> {
    const limit = this.dialect.limit?.nodes;
    if (typeof limit !== 'object') return;
    const count = typeof wanted === 'number' ? wanted : Math.floor((parseInt(wanted) * this.added) / 100);
    // Operators differ on a share that rounds down to no node.
    const value = this.agent.dialect.percentages && count > 0 ? wanted : Math.max(1, count);
    const kind = kindOf(this.dialect, limit.of);
    // A ConfigMap holds only text.
    const patch = patchFor(limit, kind.kind === 'ConfigMap' ? String(value) : value);
    await this.admin.patch(kind, keyFor(this.dialect, limit.of, ''), patch);
  }

  override changeConfig(): Promise<void> {
    const ask = async (node: DialectNode): Promise<void> => {
      if (!holds(this.dialect, this.recording.recorder, 'requested', node.name)) {
        const rv = await node.requestDrain();
        this.lastRequest = Math.max(this.lastRequest, rv);
      }
      this.agent.serve(node.name);
    };
    // A scenario may change two pools at once, which are both this one.
    return (this.asking ??= pMap(this.nodes, ask, manyRequests).then(() => (this.asking = undefined)));
  }

  override isTargeted(node: TestNode): boolean {
    return node.targeted;
  }

  override holdDaemons(step: DaemonStep): Fault {
    return this.agent.steps.hold(`the nodes wait at their ${step}`, (point) => point.startsWith(`${step} `), true);
  }

  override untilNodesUpdated(nodes: { name: string }[]): Promise<boolean> {
    const isDone = ({ name }: { name: string }): boolean =>
      !holds(this.dialect, this.recording.recorder, 'requested', name) &&
      new DialectNode(this.actors, name, this.agent).acknowledged;
    return this.until('drained and restored nodes', () => nodes.every(isDone));
  }

  override async untilUpdated(): Promise<boolean> {
    const { recorder, waits } = this.recording;
    const asked = [...this.agent.asked];
    for (const name of asked) if (holds(this.dialect, recorder, 'requested', name)) this.agent.serve(name);
    const atRest = (): Promise<boolean> =>
      this.until(
        'every node back in service',
        () => !asked.some((name) => episodeShortfall(this.dialect, recorder, name)),
      );
    if (!(await atRest())) return false;
    // The target may still be behind.
    await waits.settle();
    return atRest();
  }

  override until(goal: string, reached: () => boolean): Promise<boolean> {
    return this.recording.waits.until(goal, () => reached() || this.stages());
  }

  private stages(): string {
    const { dialect, recording } = this;
    const stageOf = (node: DialectNode): string => {
      const step = owedPart(dialect, recording.recorder, node.name) === 'restored' ? 'released' : 'requested';
      const marks = [
        node.targeted && 'admitted',
        node.facts?.unschedulable && 'cordoned',
        !node.acknowledged && 'unanswered',
      ];
      return this.agent.asked.has(node.name) ? [step, ...marks].filter(Boolean).join(' and ') : 'idle';
    };
    const stages = this.nodes.map(stageOf);
    const counts = [...new Set(stages)]
      .sort()
      .map((stage) => `${stages.filter((one) => one === stage).length} ${stage}`);
    const waiting = this.nodes.filter(({ acknowledged }) => !acknowledged);
    const stuck = waiting.find(({ targeted }) => targeted) ?? waiting[0];
    const part = stuck ? owedPart(dialect, recording.recorder, stuck.name) : permittingPart(dialect);
    const detail = stuck && `${part} means that ${describePart(dialect, part, stuck.name)}, and ${stuck.seen(part)}`;
    return [`${counts.join(', ')}, ${recording.recorder.all('Pod').length} pods`, detail].filter(Boolean).join('; ');
  }
}
