import { EventEmitter } from 'node:events';
import type { KubeClient } from '../kube/client.js';
import { type Kind, namespaces } from '../kube/kinds.js';
import { Mirror } from '../kube/mirror.js';
import { keyOf, type KubeObject, versionOf } from '../kube/objects.js';
import { recordedKinds } from './extract.js';
import { type Facts, factSchemas, type KindName, type Snapshot } from './facts.js';
import type { Secrets } from './secrets.js';
import type { HistoryWriter } from './writer.js';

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
  facts: Map<string, Facts>;
}

/** Watches the cluster and writes each change of its facts to the history. It is also the scenario's live view. */
export class Recorder implements Snapshot {
  /** The objects that were there at the start have been recorded. */
  listed = false;
  private readonly watched = new Map<string, Watched>();
  private readonly changeVersions = new WeakMap<Facts, number>();
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly client: KubeClient,
    private readonly history: HistoryWriter,
    private readonly secrets: Secrets,
    private readonly scope?: Scope,
  ) {
    for (const name of Object.keys(scope?.keeps ?? recordedKinds) as KindName[]) {
      const mirror = new Mirror(
        client,
        recordedKinds[name].kind,
        {
          changed: (object, deleted) => this.changed(name, object, deleted),
          gap: () => history.trouble(`the watch on ${name} objects missed changes`),
        },
        scope?.queries?.[name],
      );
      this.watched.set(name, { mirror, facts: new Map() });
    }
  }

  async start(): Promise<void> {
    await Promise.all([...this.watched.values()].map(({ mirror }) => mirror.start()));
    this.listed = true;
  }

  stop(): void {
    for (const { mirror } of this.watched.values()) mirror.stop();
  }

  get<K extends KindName>(kind: K, key: string): Facts<K> | undefined {
    return this.watched.get(kind)?.facts.get(key) as Facts<K> | undefined;
  }

  all<K extends KindName>(kind: K): [string, Facts<K>][] {
    return [...(this.watched.get(kind)?.facts ?? [])] as [string, Facts<K>][];
  }

  /** The version at which an object came to have these facts. */
  since(facts: Facts | undefined): number {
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

  /** The cluster's version right now. */
  async position(): Promise<number> {
    return versionOf(await this.client.list(namespaces, { limit: '1' }));
  }

  /** Resolves once the live view shows a write. */
  async shows(kind: KindName, rv: number): Promise<void> {
    const mirror = this.watched.get(kind)?.mirror;
    if (mirror) await this.until(mirror, () => mirror.version >= rv);
  }

  /** Brings every watch up to date, and returns the version up to which the history is now complete. */
  async catchUp(): Promise<number> {
    const versions = await Promise.all(
      [...this.watched.values()].map(async ({ mirror }) => {
        const list = await this.client.listMetadata(mirror.kind, mirror.query);
        const listed = new Set(list.items.map(keyOf));
        const newest = list.items.reduce((rv, item) => Math.max(rv, versionOf(item)), 0);
        const deletionsSeen = (): boolean =>
          [...mirror.objects].every(([key, object]) => listed.has(key) || versionOf(object) > versionOf(list));
        await this.until(mirror, () => mirror.version >= newest && deletionsSeen());
        return versionOf(list);
      }),
    );
    return Math.min(...versions);
  }

  private until({ kind }: Mirror<KubeObject>, condition: () => boolean): Promise<void> {
    if (condition()) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const check = (): void => {
        if (!condition()) return;
        stopWaiting();
        resolve();
      };
      const timer = setTimeout(() => {
        stopWaiting();
        reject(new Error(`the watch on ${kind.kind} objects fell behind`));
      }, catchUpMs).unref();
      const stopWaiting = (): void => {
        clearTimeout(timer);
        this.emitter.off(kind.kind, check);
      };
      this.emitter.on(kind.kind, check);
    });
  }

  private changed(kind: KindName, object: KubeObject, deleted: boolean): void {
    try {
      this.recordFacts(kind, object, deleted);
      this.emitter.emit(kind, object, deleted);
    } catch (error) {
      this.history.trouble(error);
    }
  }

  private recordFacts(kind: KindName, object: KubeObject, deleted: boolean): void {
    const key = keyOf(object);
    const known = this.watched.get(kind)?.facts;
    const before = known?.get(key);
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
