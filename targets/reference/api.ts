import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeClient } from '../../helpers/kube/client.js';
import type { Kind } from '../../helpers/kube/kinds.js';
import { Mirror } from '../../helpers/kube/mirror.js';
import { keyOf, type KubeObject } from '../../helpers/kube/objects.js';
import { cheapCurves, type Connection, keepAliveAgent } from '../../helpers/kube/transport.js';
import { retried } from './loop.js';

interface Kubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

/** `before` is absent for a new object, and `after` for one that is gone. */
export type Listener<T> = (key: string, before: T | undefined, after: T | undefined) => void;

const pollMs = 100;

// nlc writes kubeconfigs as JSON with one token. A general loader would take longer to import than the role to start.
function connectionFrom(path: string): Connection {
  const {
    clusters: [{ cluster }],
    users: [{ user }],
  } = JSON.parse(readFileSync(path, 'utf8')) as Kubeconfig;
  return {
    server: new URL(cluster.server),
    agent: keepAliveAgent(
      { ca: Buffer.from(cluster['certificate-authority-data'], 'base64'), ecdhCurve: cheapCurves },
      { maxSockets: 32 },
    ),
    credentials: () =>
      Promise.resolve({ authorization: `Bearer ${user.token}`, 'user-agent': `reference-${process.argv[2]}` }),
  };
}

function merged(base: unknown, patch: unknown): unknown {
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return patch;
  const result: Record<string, unknown> = { ...(base as object | undefined) };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = merged(result[key], value);
  }
  return result;
}

/** The API in one of two styles, so that the suite is seen to accept both: watch and patch, or poll and PUT. */
export class Api extends KubeClient {
  constructor(
    kubeconfig: string,
    private readonly style: 'watch' | 'poll',
  ) {
    super(connectionFrom(kubeconfig));
  }

  /** A cache of a kind, which may be behind at any time. */
  async follow<T extends KubeObject>(
    kind: Kind<T>,
    listener: Listener<T>,
    query: Record<string, string> = {},
  ): Promise<ReadonlyMap<string, T>> {
    const cache = new Map<string, T>();
    const changed = (object: T, deleted: boolean): void => {
      const key = keyOf(object);
      const before = cache.get(key);
      if (deleted) cache.delete(key);
      else cache.set(key, object);
      if (deleted || before?.metadata.resourceVersion !== object.metadata.resourceVersion)
        listener(key, before, cache.get(key));
    };
    const poll = async (): Promise<void> => {
      const { items } = await this.list(kind, query);
      const present = new Set(items.map(keyOf));
      for (const [key, object] of cache) if (!present.has(key)) changed(object, true);
      for (const object of items) changed(object, false);
    };
    const keepPolling = async (): Promise<never> => {
      for (;;) await sleep(pollMs).then(() => retried(poll));
    };
    await retried(this.style === 'poll' ? poll : () => new Mirror(this, kind, { changed }, query).start());
    if (this.style === 'poll') void keepPolling();
    return cache;
  }

  /** Applies a merge patch to the object as it was seen. The write is refused if the object has changed since. */
  write<T extends KubeObject>(kind: Kind<T>, seen: T, patch: object, subresource?: 'status'): Promise<T> {
    if (this.style === 'poll') return this.replace(kind, keyOf(seen), merged(seen, patch) as T, subresource);
    const { metadata } = patch as Partial<KubeObject>;
    return this.patch(
      kind,
      keyOf(seen),
      { ...patch, metadata: { ...metadata, resourceVersion: seen.metadata.resourceVersion } },
      subresource,
    );
  }
}
