import type { DialectAgent } from '../actors/dialect-agent.js';
import { theNode } from '../dialect/dialect.js';
import { factName, kindOf, type Part } from '../dialect/facts.js';
import { describePart, describeSeen, holds, isAnswered, keyFor, owedPart } from '../dialect/state.js';
import type { RequestMatch } from '../faults/rules.js';
import type { StoredDialect } from '../history/dialect.js';
import type { Kind } from '../kube/kinds.js';
import type { AnyObject } from '../kube/objects.js';
import type { Actors } from './actors.js';
import { TestNode } from './test-node.js';

/** The operator's write that makes a part hold, going by the first test of its predicate. Any node's, without one. */
export function writeOfPart(dialect: StoredDialect, part: Part, node?: string): RequestMatch {
  const [test] = dialect[part]?.flat() ?? [];
  const key = node && keyFor(dialect, test?.of ?? theNode, node);
  if (!test)
    return { verbs: ['patch', 'update'], resource: 'nodes', key, field: 'unschedulable', to: part !== 'restored' };
  const resource = kindOf(dialect, test.of).plural;
  // A creation names its object only in its body.
  if (test.source === 'exists')
    return test.negated ? { verbs: ['delete'], resource, key } : { verbs: ['create'], resource };
  const [to] = test.negated || test.is?.[0]?.includes('${') ? [] : (test.is ?? []);
  return { verbs: ['patch', 'update'], resource, key, field: factName(test), to };
}

/** The names alone, since a value that no test reads may be a secret. */
function fieldsOf({ metadata, status }: AnyObject): string[] {
  const named = (source: string, names: string[]): string[] =>
    names.filter((name) => !/(^|\.)kubernetes\.io\//.test(name)).map((name) => `${source}${name}`);
  return [
    ...named('annotation ', Object.keys(metadata.annotations ?? {})),
    ...named('label ', Object.keys(metadata.labels ?? {})),
    ...named('finalizer ', metadata.finalizers ?? []),
    ...named('status.', Object.keys(status ?? {})),
  ];
}

/** A node that is drained in a dialect. */
export class DialectNode extends TestNode {
  private readonly dialect: StoredDialect;

  constructor(
    actors: Actors,
    name: string,
    private readonly agent: DialectAgent,
  ) {
    super(actors, name);
    this.dialect = agent.dialect.stored;
  }

  override get acknowledged(): boolean {
    return !this.facts || !this.agent.asked.has(this.name) || isAnswered(this.dialect, this.cluster, this.name);
  }

  override get acknowledgement(): RequestMatch {
    const isDrained = holds(this.dialect, this.cluster, 'drained', this.name);
    return writeOfPart(this.dialect, isDrained ? 'restored' : 'drained', this.name);
  }

  override get targeted(): boolean {
    return this.dialect.admitted ? this.has('admitted') : this.has('requested') && this.facts?.unschedulable === true;
  }

  override get updating(): boolean {
    return this.targeted || !this.acknowledged;
  }

  override get carriesRequest(): boolean {
    return this.agent.carrier === theNode;
  }

  override async requestDrain(): Promise<number> {
    const { waits } = this.actors.harness;
    this.agent.leave(this.name);
    const goal = `the last request for ${this.name} to be gone`;
    const free = await waits.until(goal, () => !this.agent.isBlocked(this.name) || 'it has a finalizer');
    return free ? this.agent.request(this.name) : 0;
  }

  override requestUncordon(): Promise<number> {
    this.agent.leave(this.name);
    return this.agent.release(this.name);
  }

  override stopDaemon(): void {
    this.agent.leave(this.name);
  }

  override untilAcknowledged(): Promise<boolean> {
    const part = owedPart(this.dialect, this.cluster, this.name);
    const goal = `${this.name} to be ${part}, which means that ${describePart(this.dialect, part, this.name)}`;
    return this.actors.harness.waits.until(
      goal,
      () => this.acknowledged || `${this.seen(part)}; ${this.drainProgress}`,
    );
  }

  /** A dialect has no such state. */
  override reportDegraded(): Promise<void> {
    return Promise.resolve();
  }

  /** What a part's tests read. Where one finds nothing, its name may be wrong, so this says what the object has. */
  seen(part: Part): string {
    const { dialect, cluster, name } = this;
    const values = describeSeen(dialect, cluster, part, name);
    const [test] = dialect[part]?.flat() ?? [];
    if (!test || test.negated || !values.includes(' is absent')) return values;
    const object = cluster.objectsWith(kindOf(dialect, test.of)).get(keyFor(dialect, test.of, name));
    const { kind } = kindOf(dialect, test.of);
    return `${values} (${object ? `the ${kind} has ${fieldsOf(object).join(', ') || 'nothing else'}` : `there is no such ${kind}`})`;
  }

  protected override get carrier(): [Kind, string] {
    return [kindOf(this.dialect, this.agent.carrier), keyFor(this.dialect, this.agent.carrier, this.name)];
  }

  private get cluster(): Actors['harness']['recorder'] {
    return this.actors.harness.recorder;
  }

  private has(part: Part): boolean {
    return holds(this.dialect, this.cluster, part, this.name);
  }
}

export const testNode = (actors: Actors, name: string): TestNode =>
  actors.agent ? new DialectNode(actors, name, actors.agent) : new TestNode(actors, name);
