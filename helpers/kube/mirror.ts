import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient } from './client.js';
import { collectionPath, type Kind } from './kinds.js';
import { areAllChanges, atVersion, differences, missedChanges } from './missed-changes.js';
import { keyOf, type KubeList, type KubeObject, versionOf } from './objects.js';
import { linesOf, openRequest } from './transport.js';

/** The versions after `since`, up to `until`, of which a mirror may have missed changes. */
export interface Gap<T> {
  since: number;
  until: number;
  /** The old and new states of objects whose changes are lost. With none, only one that came and went can be missed. */
  differing: T[];
}

export interface MirrorListener<T> {
  /** For a deletion, `object` is the last state, under the version of the deletion. */
  changed(object: T, deleted: boolean): void;
  /** The server no longer had the changes that were missed, so the mirror listed again. */
  gap?(gap: Gap<T>): void;
  /**
   * Has missed changes read from the store, so that there is a gap only if that fails. `lasting` does not look for
   * objects that came and went, which takes a request for each version.
   */
  recovers?: 'all' | 'lasting';
  /** The mirror's `version` or `connected` has changed, with no change of an object. */
  advanced?(): void;
}

interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: T & { code?: number };
}

const reconnectMs = 100;
const afterRefusalMs = 1000;

/** A copy of one kind that sees every change in order, or says that it could not. */
export class Mirror<T extends KubeObject> {
  readonly objects = new Map<string, T>();
  version = 0;
  /** False from the end of a watch until the server has accepted the next. */
  connected = true;
  private readonly stopped = new AbortController();
  private request?: AbortController;

  constructor(
    private readonly client: KubeClient,
    readonly kind: Kind<T>,
    private readonly listener: MirrorListener<T>,
    readonly query: Record<string, string> = {},
  ) {}

  /** Resolves after the first list. An exception of the listener is not swallowed. */
  async start(): Promise<void> {
    this.adopt(await this.client.list(this.kind, this.query));
    void this.follow();
  }

  stop(): void {
    this.stopped.abort();
    this.request?.abort();
  }

  /** Goes on with a new watch. A dead one cannot be told from a quiet one until its time is up. */
  reconnect(): void {
    this.connected = false;
    this.request?.abort();
  }

  private adopt(list: KubeList<T>): void {
    for (const [was, is] of differences(this, list)) {
      if (was && was.metadata.uid !== is?.metadata.uid)
        this.apply(atVersion(was, is ? versionOf(is) - 1 : versionOf(list)), true);
    }
    for (const object of list.items) this.apply(object, false);
    this.version = versionOf(list);
  }

  private apply(object: T, deleted: boolean): void {
    if (deleted) this.objects.delete(keyOf(object));
    else this.objects.set(keyOf(object), object);
    this.listener.changed(object, deleted);
  }

  private async listAgain(): Promise<void> {
    const { client, listener } = this;
    const list = await client.list(this.kind, this.query);
    const [since, until] = [this.version, versionOf(list)];
    const missed = listener.recovers && (await missedChanges(client, this, list));
    const whole = missed && (listener.recovers === 'lasting' || (await areAllChanges(client, this, until, missed)));
    if (this.stopped.signal.aborted) return;
    const differing = missed ? [] : differences(this, list).flatMap((pair) => pair.filter((one) => one !== undefined));
    if (!whole) listener.gap?.({ since, until, differing });
    if (!missed) return this.adopt(list);
    for (const { object, step } of missed) this.apply(object, step < 0);
    this.version = until;
  }

  private async follow(): Promise<void> {
    while (!this.stopped.signal.aborted) {
      let pauseMs = reconnectMs;
      for await (const { type, object } of this.watch()) {
        if (this.stopped.signal.aborted) return;
        if (type === 'ERROR') {
          this.connected = false;
          // If this list fails, the next watch is refused again and leads back here.
          const listed =
            object.code === 410 &&
            (await this.listAgain().then(
              () => true,
              () => false,
            ));
          if (!listed && this.client.connection.patienceMs) pauseMs = afterRefusalMs;
          break;
        }
        this.version = versionOf(object);
        if (type === 'BOOKMARK') this.listener.advanced?.();
        else this.apply(object, type === 'DELETED');
      }
      this.connected = false;
      if (!this.stopped.signal.aborted) await sleep(pauseMs);
    }
  }

  /** Ends when the connection does, for whatever reason: the next watch resumes at the same version. */
  private async *watch(): AsyncGenerator<WatchEvent<T>> {
    const { watchSeconds = 0 } = this.client.connection;
    const query = {
      ...this.query,
      watch: 'true',
      allowWatchBookmarks: 'true',
      resourceVersion: String(this.version),
      ...(watchSeconds > 0 && { timeoutSeconds: String(watchSeconds) }),
    };
    this.request = new AbortController();
    try {
      const response = await openRequest(this.client.connection, {
        method: 'GET',
        path: `${collectionPath(this.kind)}?${new URLSearchParams(query).toString()}`,
        idleMs: 2 * watchSeconds * 1000,
        signal: this.request.signal,
      });
      if (response.statusCode === 200) {
        // A 410 comes as the first event of a watch that the server seems to have accepted.
        const accepted = setTimeout(() => this.noteConnected(), reconnectMs).unref();
        try {
          for await (const line of linesOf(response)) {
            const event = JSON.parse(line) as WatchEvent<T>;
            if (event.type === 'ERROR') clearTimeout(accepted);
            yield event;
          }
        } finally {
          clearTimeout(accepted);
        }
      } else {
        response.resume();
        yield { type: 'ERROR', object: { code: response.statusCode } as WatchEvent<T>['object'] };
      }
    } catch {
      return;
    }
  }

  private noteConnected(): void {
    this.connected = true;
    this.listener.advanced?.();
  }
}
