import { isWrite } from '../kube/request-info.js';
import type { EventOf, Header, HistoryEvent, Role } from './events.js';
import { type Facts, factSchemas, type KindName, type Snapshot } from './facts.js';
import { nameOfKind, type OwnFacts } from './own-facts.js';
import { withMarks } from './unmarked.js';

/** One step in an object's life. `before` is absent at its creation and `after` at its deletion. */
interface Step<F> {
  key: string;
  rv: number;
  before?: F;
  after?: F;
  /** The write that made the change, when the harness saw it. */
  cause?: EventOf<'request'>;
}

export interface Change<K extends KindName = KindName> extends Step<Facts<K>> {
  kind: K;
  event: EventOf<'object'>;
}

/** A change of the facts that a suite has declared. */
export interface OwnChange<F extends object = object> extends Step<F> {
  kind: string;
  event: EventOf<'facts'>;
}

type AnyChange = Change | OwnChange;

export function isKind<K extends KindName>(change: Change, kind: K): change is Change<K> {
  return change.kind === kind;
}

/** Whether a process in this role made the change, rather than the harness or someone unseen. */
export function madeBy(change: Pick<Change, 'cause'>, role: Role): boolean {
  return change.cause?.actor === role && !change.cause.harness;
}

export function succeeded({ status }: EventOf<'request'>): boolean {
  return status !== undefined && status < 300;
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** The last of `items`, which are sorted by version, that is not after `rv`. */
export function lastUpTo<T extends { rv: number }>(items: readonly T[], rv: number): T | undefined {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.rv ?? Infinity) <= rv) low = middle + 1;
    else high = middle;
  }
  return items[low - 1];
}

function whyIncomplete(events: readonly HistoryEvent[]): string | undefined {
  const last = events.find(({ type }) => type === 'trouble') ?? events.at(-1);
  if (last?.type === 'trouble') return `the harness broke: ${last.message}`;
  if (last?.type !== 'end') return 'the history is cut off';
  return last.stoppedEarly && `the scenario stopped early: ${last.stoppedEarly}`;
}

/**
 * What a scenario's events prove, indexed for checkers. That is everything up to the last sync: beyond it one watch
 * may be ahead of another, and a checker would see a state that never existed.
 */
export class History {
  readonly events: readonly HistoryEvent[];
  /** In the order in which they were committed. */
  readonly changes: readonly Change[];
  readonly lastVersion: number;
  readonly durationMs: number;
  /** Why this history can pass nothing, if so. */
  readonly incomplete: string | undefined;
  /** The harness or a stand-in broke. */
  readonly broke: boolean;
  /** The run was interrupted or killed while this was written. */
  readonly cutOff: boolean;
  private readonly byType = new Map<string, HistoryEvent[]>();
  private readonly byKind = new Map<string, AnyChange[]>();
  private readonly byObject = new Map<string, Map<string, AnyChange[]>>();
  private readonly bySeq = new Map<number, AnyChange>();
  private readonly unreadable = new Map<string, string>();

  constructor(
    readonly header: Header,
    recorded: readonly HistoryEvent[],
  ) {
    this.incomplete = whyIncomplete(recorded);
    this.durationMs = recorded.at(-1)?.ms ?? 0;
    const trouble = recorded.findIndex(({ type }) => type === 'trouble');
    this.broke = trouble >= 0;
    this.cutOff = !this.broke && recorded.at(-1)?.type !== 'end';
    const sound = trouble < 0 ? recorded : recorded.slice(0, trouble);
    const lastSync = sound.findLastIndex(({ type }) => type === 'sync');
    this.lastVersion = (sound[lastSync] as EventOf<'sync'> | undefined)?.rv ?? 0;
    this.events = sound
      .slice(0, lastSync + 1)
      .filter((event) => (event.type !== 'object' && event.type !== 'facts') || event.rv <= this.lastVersion)
      .map((event) => (header.marked ? event : withMarks(event)));
    for (const event of this.events) append(this.byType, event.type, event);
    const causes = this.causesByVersion();
    this.changes = this.of('object')
      .toSorted((a, b) => a.rv - b.rv)
      .map((event) => this.index(event, causes.get(event.rv)) as Change);
    for (const event of this.of('facts').toSorted((a, b) => a.rv - b.rv)) this.index(event, causes.get(event.rv));
  }

  of<T extends HistoryEvent['type']>(type: T): readonly EventOf<T>[] {
    return (this.byType.get(type) ?? []) as EventOf<T>[];
  }

  /** The changes of a kind, or of one of its objects. */
  changesOf<K extends KindName>(kind: K, key?: string): readonly Change<K>[];
  changesOf<F extends object>(kind: OwnFacts<F>, key?: string): readonly OwnChange<F>[];
  changesOf(kind: KindName | OwnFacts, key?: string): readonly AnyChange[];
  changesOf(kind: KindName | OwnFacts, key?: string): readonly AnyChange[] {
    const name = this.recordedName(kind);
    return (key === undefined ? this.byKind.get(name) : this.objectsOf(name).get(key)) ?? [];
  }

  /** The gaps in the watch on a kind that overlap these versions. */
  gapsIn(kind: KindName, from: number, to = from): EventOf<'gap'>[] {
    return this.of('gap').filter((gap) => gap.kind === kind && gap.since < to && gap.rv >= from);
  }

  changeFor(event: HistoryEvent): AnyChange | undefined {
    return this.bySeq.get(event.seq);
  }

  at(rv: number): Snapshot {
    const get = (kind: KindName | OwnFacts, key: string): object | undefined =>
      lastUpTo(this.changesOf(kind, key), rv)?.after;
    const all = (kind: KindName | OwnFacts): [string, object][] =>
      [...this.objectsOf(this.recordedName(kind))].flatMap(([key, changes]) => {
        const facts = lastUpTo(changes, rv)?.after;
        return facts ? [[key, facts] as [string, object]] : [];
      });
    return { get, all };
  }

  /** On a live cluster no request of the target is seen, and no host. */
  get live(): boolean {
    return this.header.cluster.kind === 'existing';
  }

  get final(): Snapshot {
    return this.at(this.lastVersion);
  }

  // A write that changes nothing is answered with the version of someone else's. The harness sends no such write, so
  // its claim wins; among the others the first does.
  private causesByVersion(): Map<number, EventOf<'request'>> {
    const causes = new Map<number, EventOf<'request'>>();
    for (const request of this.of('request')) {
      if (request.rv === undefined || !isWrite(request.verb) || !succeeded(request)) continue;
      const earlier = causes.get(request.rv);
      if (!earlier || (request.harness && !earlier.harness)) causes.set(request.rv, request);
    }
    return causes;
  }

  private objectsOf(name: string): Map<string, AnyChange[]> {
    return this.byObject.get(name) ?? new Map<string, AnyChange[]>();
  }

  /** Facts that are unknown must not read as an object that never changed. */
  private recordedName(kind: KindName | OwnFacts): string {
    const name = nameOfKind(kind);
    if (name in factSchemas) return name;
    if (!this.header.facts?.includes(name))
      throw new Error(`the history has no facts ${name}. List them in the suite's facts, and run again`);
    const error = this.unreadable.get(name);
    if (error) throw new Error(error);
    return name;
  }

  private index(event: EventOf<'object' | 'facts'>, cause: EventOf<'request'> | undefined): AnyChange {
    const { kind, key, rv } = event;
    const objects = this.objectsOf(kind);
    if (event.type === 'facts' && event.error !== undefined)
      this.unreadable.set(kind, `the extractor of ${kind} threw on ${key}: ${event.error}`);
    this.byObject.set(kind, objects);
    const change = {
      kind,
      key,
      rv,
      before: objects.get(key)?.at(-1)?.after,
      after: event.facts ?? undefined,
      cause,
      event,
    } as AnyChange;
    append(objects, key, change);
    append(this.byKind, kind, change);
    this.bySeq.set(event.seq, change);
    return change;
  }
}
