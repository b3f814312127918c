import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, KubeClient } from '../../helpers/kube/client.js';
import { type Kind, objectPath } from '../../helpers/kube/kinds.js';
import { Mirror } from '../../helpers/kube/mirror.js';
import { keyOf, type KubeList, type KubeObject } from '../../helpers/kube/objects.js';
import { cheapCurves, type Connection, keepAliveAgent, openRequest, readBody } from '../../helpers/kube/transport.js';
import { retried } from './loop.js';
import { asApplied, asJsonPatch, merged } from './patches.js';
import { does } from './styles.js';

interface Kubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: { token: string } }];
}

/** `before` is absent for a new object, and `after` for one that is gone. */
export type Listener<T> = (key: string, before: T | undefined, after: T | undefined) => void;

const pollMs = 100;

interface Access {
  server: string;
  ca: Buffer;
  token: string;
}

// nlc writes kubeconfigs as JSON with one token. A general loader would take longer to import than the role to start.
function accessIn(kubeconfig: string): Access {
  const {
    clusters: [{ cluster }],
    users: [{ user }],
  } = JSON.parse(readFileSync(kubeconfig, 'utf8')) as Kubeconfig;
  return {
    server: cluster.server,
    ca: Buffer.from(cluster['certificate-authority-data'], 'base64'),
    token: user.token,
  };
}

function accessInCluster(): Access {
  const read = (name: string): Buffer => readFileSync(`/var/run/secrets/kubernetes.io/serviceaccount/${name}`);
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  return { server: `https://${host}:${port}`, ca: read('ca.crt'), token: read('token').toString() };
}

function connectionFrom(kubeconfig: string): Connection {
  const { server, ca, token } = kubeconfig ? accessIn(kubeconfig) : accessInCluster();
  return {
    server: new URL(server),
    agent: keepAliveAgent({ ca, ecdhCurve: cheapCurves }, { maxSockets: 32 }),
    credentials: () =>
      Promise.resolve({ authorization: `Bearer ${token}`, 'user-agent': `reference-${process.argv[2]}` }),
  };
}

/** The API, read and written in whichever way the style has it. */
export class Api extends KubeClient {
  constructor(kubeconfig: string) {
    super(connectionFrom(kubeconfig));
  }

  override async list<T extends KubeObject>(kind: Kind<T>, query: Record<string, string> = {}): Promise<KubeList<T>> {
    if (!does('list-in-pages')) return super.list(kind, query);
    const whole = await super.list(kind, { ...query, limit: '3' });
    const next = ({ metadata }: KubeList<T>): string => (metadata as { continue?: string }).continue ?? '';
    for (let page = whole; next(page); whole.items.push(...page.items))
      page = await super.list(kind, { ...query, limit: '25', continue: next(page) });
    return whole;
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
    await retried(does('poll-and-put') ? poll : () => new Mirror(this, kind, { changed }, query).start());
    if (does('poll-and-put')) void keepPolling();
    return cache;
  }

  /** Applies a merge patch to the object as it was seen. The write is refused if the object has changed since. */
  write<T extends KubeObject>(kind: Kind<T>, seen: T, patch: object, subresource?: 'status'): Promise<T> {
    if (does('poll-and-put')) return this.replace(kind, keyOf(seen), merged(seen, patch) as T, subresource);
    const path = objectPath(kind, keyOf(seen)) + (subresource ? `/${subresource}` : '');
    if (does('json-patch')) return this.patchAs('json-patch+json', path, asJsonPatch(seen, patch));
    if (does('server-side-apply') && (kind.kind === 'Node' || kind.kind === 'MachineConfigPool')) {
      const { manager, body } = asApplied(kind, seen, patch);
      return this.patchAs('apply-patch+yaml', `${path}?fieldManager=${manager}&force=true`, body);
    }
    const { metadata } = patch as Partial<KubeObject>;
    return this.patch(
      kind,
      keyOf(seen),
      { ...patch, metadata: { ...metadata, resourceVersion: seen.metadata.resourceVersion } },
      subresource,
    );
  }

  private async patchAs<T>(type: string, path: string, body: object): Promise<T> {
    const headers = { accept: 'application/json', 'content-type': `application/${type}` };
    const response = await openRequest(this.connection, { method: 'PATCH', path, headers, body: JSON.stringify(body) });
    const [status, text] = [response.statusCode ?? 0, (await readBody(response)).toString()];
    if (status >= 300) throw new ApiError(status, `PATCH ${path}: ${status} ${text}`);
    return JSON.parse(text) as T;
  }
}
