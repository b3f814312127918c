import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeClient } from './client.js';
import { collectionPath, type Kind } from './kinds.js';
import { keyOf, type KubeObject, versionOf } from './objects.js';
import { linesOf, openRequest } from './transport.js';

export interface MirrorListener<T> {
  /** For a deletion, `object` is the last state, under the version of the deletion. */
  changed(object: T, deleted: boolean): void;
  /** The server no longer had the changes that were missed, so the mirror listed again. */
  gap?(): void;
}

interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: T & { code?: number };
}

const reconnectMs = 100;

/** A copy of one kind that sees every change in order, or says that it could not. */
export class Mirror<T extends KubeObject> {
  readonly objects = new Map<string, T>();
  version = 0;
  private readonly stopped = new AbortController();

  constructor(
    private readonly client: KubeClient,
    readonly kind: Kind<T>,
    private readonly listener: MirrorListener<T>,
    readonly query: Record<string, string> = {},
  ) {}

  /** Resolves after the first list. An exception of the listener is not swallowed. */
  async start(): Promise<void> {
    await this.adopt();
    void this.follow();
  }

  stop(): void {
    this.stopped.abort();
  }

  private async adopt(): Promise<void> {
    const list = await this.client.list(this.kind, this.query);
    const present = new Set(list.items.map(keyOf));
    for (const [key, object] of this.objects) {
      if (!present.has(key)) this.apply({ ...object, metadata: { ...object.metadata, ...list.metadata } }, true);
    }
    for (const object of list.items) this.apply(object, false);
    this.version = versionOf(list);
  }

  private apply(object: T, deleted: boolean): void {
    if (deleted) this.objects.delete(keyOf(object));
    else this.objects.set(keyOf(object), object);
    this.listener.changed(object, deleted);
  }

  private async follow(): Promise<void> {
    while (!this.stopped.signal.aborted) {
      for await (const { type, object } of this.watch()) {
        if (this.stopped.signal.aborted) return;
        if (type === 'ERROR') {
          if (object.code !== 410) break;
          this.listener.gap?.();
          // If this list fails, the next watch is refused again and leads back here.
          await this.adopt().catch(() => undefined);
          break;
        }
        this.version = versionOf(object);
        if (type !== 'BOOKMARK') this.apply(object, type === 'DELETED');
      }
      if (!this.stopped.signal.aborted) await sleep(reconnectMs);
    }
  }

  /** Ends when the connection does, for whatever reason: the next watch resumes at the same version. */
  private async *watch(): AsyncGenerator<WatchEvent<T>> {
    const query = { ...this.query, watch: 'true', allowWatchBookmarks: 'true', resourceVersion: String(this.version) };
    try {
      const response = await openRequest(this.client.connection, {
        method: 'GET',
        path: `${collectionPath(this.kind)}?${new URLSearchParams(query).toString()}`,
        idleMs: 0,
        signal: this.stopped.signal,
      });
      if (response.statusCode === 200) {
        for await (const line of linesOf(response)) yield JSON.parse(line) as WatchEvent<T>;
      } else {
        response.resume();
        yield { type: 'ERROR', object: { code: response.statusCode } as WatchEvent<T>['object'] };
      }
    } catch {
      return;
    }
  }
}
