import { EventEmitter } from 'node:events';
import { type Facts, factSchemas, type KindName, type Snapshot } from '../history/facts.js';
import { extractOwnFacts, nameOfKind, type OwnFacts } from '../history/own-facts.js';
import type { Secrets } from '../history/secrets.js';
import type { HistoryWriter } from '../history/writer.js';
import type { KubeClient } from '../kube/client.js';
import { groupPath, type Kind, namespaces } from '../kube/kinds.js';
import { Mirror } from '../kube/mirror.js';
import { keyOf, type KubeObject, versionOf } from '../kube/objects.js';
import type { RequestInfo } from '../kube/request-info.js';
import { recordedKinds } from '../openshift/extract.js';
import { messageOf } from '../system/setup-error.js';

const catchUpMs = 30_000;

/** Narrows what is recorded. An object that stops being kept counts as deleted. */
export interface Scope {
  /** Only these kinds are watched. */
  keeps: Partial<Record<KindName, (object: KubeObject) => boolean>>;
  queries?: Partial<Record<KindName, Record<string, string>>>;
}

type FactListener = (kind: KindName, object: KubeObject, before: Facts | undefined, after: Facts | undefined) => void;

interface Watched {
  mirror: Mirror<KubeObject>;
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
  ) {
    for (const name of Object.keys(scope?.keeps ?? recordedKinds) as KindName[]) {
      const record = (object: KubeObject, deleted: boolean): void => this.recordFacts(name, object, deleted);
      this.watch(name, recordedKinds[name].kind, record, scope?.queries?.[name]);
    }
    for (const kind of own)
      this.watch(kind.name, kind, (object, deleted) => this.recordOwnFacts(kind, object, deleted));
  }

  async start(): Promise<void> {
    await Promise.all([...this.watched.values()].map(({ mirror }) => mirror.start()));
    this.listed = true;
  }

  stop(): void {
    for (const { mirror } of this.watched.values()) mirror.stop();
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
    return (this.watched.get(kind.kind)?.mirror.objects ?? new Map()) as Map<string, T>;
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
    const mirror = this.watched.get(kind)?.mirror;
    if (mirror) await this.until(kind, () => mirror.version >= rv);
  }

  /** The same for every watch on the resource that was written. */
  async showsWrite(write: RequestInfo, rv: number): Promise<void> {
    for (const [name, { mirror }] of this.watched) {
      const { apiVersion, plural } = mirror.kind;
      if (plural === write.resource && groupPath(apiVersion) === write.groupPath) await this.shows(name, rv);
    }
  }

  /** Brings every watch up to date, and returns the version up to which the history is now complete. */
  async catchUp(): Promise<number> {
    const versions = await Promise.all(
      [...this.watched].map(async ([name, { mirror }]) => {
        const list = await this.client.listMetadata(mirror.kind, mirror.query);
        const listed = new Set(list.items.map(keyOf));
        const newest = list.items.reduce((rv, item) => Math.max(rv, versionOf(item)), 0);
        const deletionsSeen = (): boolean =>
          [...mirror.objects].every(([key, object]) => listed.has(key) || versionOf(object) > versionOf(list));
        await this.until(name, () => mirror.version >= newest && deletionsSeen());
        return versionOf(list);
      }),
    );
    return Math.min(...versions);
  }

  private until(name: string, condition: () => boolean): Promise<void> {
    if (condition()) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (!condition()) return;
        stopWaiting();
        resolve();
      };
      const timer = setTimeout(() => {
        stopWaiting();
        reject(new Error(`the watch on ${name} objects fell behind`));
      }, catchUpMs).unref();
      const stopWaiting = (): void => {
        clearTimeout(timer);
        this.emitter.off(name, check);
      };
      this.emitter.on(name, check);
    });
  }

  private watch(
    name: string,
    kind: Kind,
    record: (object: KubeObject, deleted: boolean) => void,
    query?: Record<string, string>,
  ): void {
    const changed = (object: KubeObject, deleted: boolean): void => {
      try {
        record(object, deleted);
        this.emitter.emit(name, object, deleted);
      } catch (error) {
        this.history.trouble(error);
      }
    };
    const gap = (): void => this.history.trouble(`the watch on ${name} objects missed changes`);
    this.watched.set(name, { mirror: new Mirror(this.client, kind, { changed, gap }, query), facts: new Map() });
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
