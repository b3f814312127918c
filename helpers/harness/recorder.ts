import { EventEmitter } from 'node:events';
import { type Facts, factSchemas, type KindName, type Snapshot } from '../history/facts.js';
import { extractOwnFacts, nameOfKind, type OwnFacts } from '../history/own-facts.js';
import type { Secrets } from '../history/secrets.js';
import type { HistoryWriter } from '../history/writer.js';
import type { KubeClient } from '../kube/client.js';
import { groupPath, type Kind, namespaces } from '../kube/kinds.js';
import { type Gap, Mirror, type MirrorListener } from '../kube/mirror.js';
import { type AnyObject, keyOf, type KubeObject, versionOf } from '../kube/objects.js';
import type { RequestInfo } from '../kube/request-info.js';
import { dropIdleConnections } from '../kube/transport.js';
import { recordedKinds } from '../openshift/extract.js';
import { messageOf } from '../system/setup-error.js';

const catchUpMs = 30_000;
// A live watch may first have to be found dead, and then read back what it missed.
const liveCatchUpMs = 120_000;

/** Narrows what is recorded. An object that stops being kept counts as deleted. */
export interface Scope {
  /** Only these kinds are watched. */
  keeps: Partial<Record<KindName, (object: KubeObject) => boolean>>;
  /** Several are watched side by side, and must not overlap. */
  queries?: Partial<Record<KindName, Query | Query[]>>;
  /** Kinds of which no object that matters can come and go while a watch is down. */
  steady?: KindName[];
  /** A gap in the watch on one of these is left to the checkers. Any other ends the history. */
  outlastsGaps?: KindName[];
}

type Query = Record<string, string>;

type FactListener = (kind: KindName, object: KubeObject, before: Facts | undefined, after: Facts | undefined) => void;

interface Watched {
  kind: Kind;
  mirrors: Mirror<KubeObject>[];
  facts: Map<string, object>;
}

/** Watches the cluster and writes each change of its facts to the history. It is also the scenario's live view. */
export class Recorder implements Snapshot {
  /** The objects that were there at the start have been recorded. */
  listed = false;
  private readonly watched = new Map<string, Watched>();
  private readonly changeVersions = new WeakMap<object, number>();
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly client: KubeClient,
    private readonly history: HistoryWriter,
    private readonly secrets: Secrets,
    private readonly scope?: Scope,
    own: readonly OwnFacts[] = [],
    /** For a history that nobody judges. */
    private readonly ignoresGaps = false,
  ) {
    for (const name of Object.keys(scope?.keeps ?? recordedKinds) as KindName[]) {
      const record = (object: KubeObject, deleted: boolean): void => this.recordFacts(name, object, deleted);
      this.watch(name, recordedKinds[name].kind, record, scope?.queries?.[name]);
    }
    for (const kind of own)
      this.watch(kind.name, kind, (object, deleted) => this.recordOwnFacts(kind, object, deleted));
  }

  async start(): Promise<void> {
    await Promise.all(this.mirrors.map((mirror) => mirror.start()));
    this.listed = true;
  }

  stop(): void {
    for (const mirror of this.mirrors) mirror.stop();
  }

  /** After this, nothing waits on a connection that may be dead, and no sync trusts one. */
  reconnect(): void {
    dropIdleConnections(this.client.connection);
    for (const mirror of this.mirrors) mirror.reconnect();
  }

  get<K extends KindName>(kind: K, key: string): Facts<K> | undefined;
  get<F extends object>(kind: OwnFacts<F>, key: string): F | undefined;
  get(kind: KindName | OwnFacts, key: string): object | undefined {
    return this.watched.get(nameOfKind(kind))?.facts.get(key);
  }

  all<K extends KindName>(kind: K): [string, Facts<K>][];
  all<F extends object>(kind: OwnFacts<F>): [string, F][];
  all(kind: KindName | OwnFacts): [string, object][] {
    return [...(this.watched.get(nameOfKind(kind))?.facts ?? [])];
  }

  /** The version at which an object came to have these facts. */
  since(facts: object | undefined): number {
    return (facts && this.changeVersions.get(facts)) ?? 0;
  }

  /** The whole objects, for actors. */
  objects<T extends KubeObject>(kind: Kind<T>): ReadonlyMap<string, T> {
    const parts = this.watched.get(kind.kind)?.mirrors.map(({ objects }) => objects as Map<string, T>) ?? [];
    return parts.length === 1 && parts[0] ? parts[0] : new Map(parts.flatMap((part) => [...part]));
  }

  /** The same for a kind whose facts were declared. */
  objectsWith({ name }: OwnFacts): ReadonlyMap<string, AnyObject> {
    return (this.watched.get(name)?.mirrors[0]?.objects ?? new Map()) as Map<string, AnyObject>;
  }

  on<T extends KubeObject>(kind: Kind<T>, listener: (object: T, deleted: boolean) => void): void {
    this.emitter.on(kind.kind, listener);
  }

  onFactChange(listener: FactListener): void {
    this.emitter.on('facts', listener);
  }

  /** Also hears of the facts that a suite has declared. */
  onAnyChange(listener: () => void): void {
    this.emitter.on('facts', listener).on('own facts', listener);
  }

  /** The cluster's version right now. */
  async position(): Promise<number> {
    return versionOf(await this.client.list(namespaces, { limit: '1' }));
  }

  /** Resolves once the live view shows a write. */
  async shows(kind: string, rv: number): Promise<void> {
    for (const mirror of this.watched.get(kind)?.mirrors ?? []) {
      // A watch with a selector may never hear of the write.
      if (Object.keys(mirror.query).length > 0) await this.catchUpWith(kind, mirror, rv);
      else await this.until(kind, () => mirror.version >= rv);
    }
  }

  /** The same for every watch on the resource that was written. */
  async showsWrite(write: RequestInfo, rv: number): Promise<void> {
    for (const [name, { kind }] of this.watched) {
      const { apiVersion, plural } = kind;
      if (plural === write.resource && groupPath(apiVersion) === write.groupPath) await this.shows(name, rv);
    }
  }

  /**
   * Brings every watch up to date, and returns the version up to which the history is now complete. A watch that has
   * reached `enough` is taken as it is, which saves a list.
   */
  async catchUp(enough = Infinity): Promise<number> {
    const all = [...this.watched].flatMap(([name, { mirrors }]) => mirrors.map((mirror) => ({ name, mirror })));
    return Math.min(...(await Promise.all(all.map(({ name, mirror }) => this.catchUpWith(name, mirror, enough)))));
  }

  private get mirrors(): Mirror<KubeObject>[] {
    return [...this.watched.values()].flatMap(({ mirrors }) => mirrors);
  }

  private async catchUpWith(name: string, mirror: Mirror<KubeObject>, enough: number): Promise<number> {
    if (mirror.version >= enough) return mirror.version;
    const list = await this.client.listMetadata(mirror.kind, mirror.query);
    const listed = new Set(list.items.map(keyOf));
    const newest = list.items.reduce((rv, item) => Math.max(rv, versionOf(item)), 0);
    const deletionsSeen = (): boolean =>
      [...mirror.objects].every(([key, object]) => listed.has(key) || versionOf(object) > versionOf(list));
    // A live watch that is down may still turn out to have a gap.
    const inTouch = (): boolean => !this.scope || mirror.connected;
    await this.until(name, () => inTouch() && mirror.version >= newest && deletionsSeen());
    return versionOf(list);
  }

  private until(name: string, condition: () => boolean): Promise<void> {
    if (condition()) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (!condition()) return;
        stopWaiting();
        resolve();
      };
      const timer = setTimeout(
        () => {
          stopWaiting();
          reject(new Error(`the watch on ${name} objects fell behind`));
        },
        this.scope ? liveCatchUpMs : catchUpMs,
      ).unref();
      const stopWaiting = (): void => {
        clearTimeout(timer);
        this.emitter.off(name, check).off('advanced', check);
      };
      this.emitter.on(name, check).on('advanced', check);
    });
  }

  private watch(
    name: string,
    kind: Kind,
    record: (object: KubeObject, deleted: boolean) => void,
    queries: Query | Query[] = {},
  ): void {
    const changed = (object: KubeObject, deleted: boolean): void => {
      try {
        record(object, deleted);
        this.emitter.emit(name, object, deleted);
      } catch (error) {
        this.history.trouble(error);
      }
    };
    const listener: MirrorListener<KubeObject> = {
      changed,
      gap: (gap) => this.recordGap(name as KindName, gap),
      advanced: () => this.emitter.emit('advanced'),
      recovers: this.scope && (this.scope.steady?.includes(name as KindName) ? 'lasting' : 'all'),
    };
    const mirrors = [queries].flat().map((query) => new Mirror(this.client, kind, listener, query));
    this.watched.set(name, { kind, mirrors, facts: new Map() });
  }

  private recordGap(kind: KindName, { since, until, differing }: Gap<KubeObject>): void {
    const { keeps, steady = [], outlastsGaps = [] } = this.scope ?? {};
    const changed = differing.some((object) => keeps?.[kind]?.(object) ?? true);
    if (this.ignoresGaps || (!changed && steady.includes(kind))) return;
    if (outlastsGaps.includes(kind)) this.history.record({ type: 'gap', kind, since, rv: until, changed });
    else this.history.trouble(`the watch on ${kind} objects missed changes`);
  }

  private recordOwnFacts(kind: OwnFacts, object: KubeObject, deleted: boolean): void {
    const key = keyOf(object);
    const known = this.watched.get(kind.name)?.facts;
    const event = { type: 'facts', rv: versionOf(object), kind: kind.name, key } as const;
    try {
      const facts = deleted ? null : extractOwnFacts(kind, object, this.secrets);
      if (JSON.stringify(facts) === JSON.stringify(known?.get(key) ?? null)) return;
      if (facts) known?.set(key, facts);
      else known?.delete(key);
      this.history.record({ ...event, facts });
      this.emitter.emit('own facts');
    } catch (error) {
      // A slip in one suite must not void the verdicts of the others.
      this.history.record({ ...event, facts: null, error: messageOf(error) });
    }
  }

  private recordFacts(kind: KindName, object: KubeObject, deleted: boolean): void {
    const key = keyOf(object);
    const known = this.watched.get(kind)?.facts;
    const before = known?.get(key) as Facts | undefined;
    const kept = !deleted && (this.scope?.keeps[kind]?.(object) ?? true);
    const facts = !kept ? null : recordedKinds[kind].extract(object, this.secrets);
    if (JSON.stringify(facts) === JSON.stringify(before ?? null)) return;
    // The generated CRDs accept anything, so a target can store a field of the wrong type.
    const issue = facts && factSchemas[kind].safeParse(facts).error?.issues[0];
    if (issue) throw new Error(`${kind} ${key} has a malformed field ${issue.path.join('.')}: ${issue.message}`);
    if (facts) this.changeVersions.set(facts, versionOf(object));
    if (facts) known?.set(key, facts);
    else known?.delete(key);
    this.history.record({ type: 'object', rv: versionOf(object), kind, key, facts });
    this.emitter.emit('facts', kind, object, before, facts ?? undefined);
  }
}
