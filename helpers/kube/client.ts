import { isDeepStrictEqual } from 'node:util';
import { collectionPath, type Kind, objectPath } from './kinds.js';
import type { KubeList, KubeObject } from './objects.js';
import { type Connection, openRequest, readBody } from './transport.js';

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** For `.catch`: an object that is gone is no error. */
export function ignoreNotFound(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}

export interface Exchange {
  method: string;
  path: string;
  status: number;
  reply: unknown;
}

/** For p-map: more requests at a time than this make an API server no faster. */
export const manyRequests = { concurrency: 16 };

const metadataOnly = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1';

export class KubeClient {
  constructor(
    readonly connection: Connection,
    /** Sees every exchange before its caller does. */
    private readonly observe?: (exchange: Exchange) => Promise<void> | void,
  ) {}

  async send<T>(method: string, path: string, body?: unknown, accept = 'application/json'): Promise<T> {
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const response = await openRequest(this.connection, {
      method,
      path,
      headers: { accept, 'content-type': contentType },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const status = response.statusCode ?? 0;
    const text = (await readBody(response)).toString();
    const reply: unknown = response.headers['content-type']?.includes('json') ? JSON.parse(text) : text;
    await this.observe?.({ method, path, status, reply });
    if (status < 300) return reply as T;
    throw new ApiError(status, `${method} ${path}: ${status} ${(reply as { message?: string }).message ?? text}`);
  }

  get<T extends KubeObject>(kind: Kind<T>, key: string): Promise<T> {
    return this.send('GET', objectPath(kind, key));
  }

  find<T extends KubeObject>(kind: Kind<T>, key: string): Promise<T | undefined> {
    return this.get(kind, key).catch(ignoreNotFound);
  }

  list<T extends KubeObject>(kind: Kind<T>, query: Record<string, string> = {}): Promise<KubeList<T>> {
    return this.pages(kind, query);
  }

  /** Empty for a kind that the cluster does not serve. */
  async all<T extends KubeObject>(kind: Kind<T>, query?: Record<string, string>): Promise<T[]> {
    return (await this.list(kind, query).catch(ignoreNotFound))?.items ?? [];
  }

  listMetadata(kind: Kind, query: Record<string, string> = {}): Promise<KubeList<KubeObject>> {
    return this.pages(kind, query, metadataOnly);
  }

  create<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): Promise<T> {
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    return this.send('POST', collectionPath(kind, object.metadata.namespace), body);
  }

  /** A JSON merge patch: null deletes a key, and a list is replaced whole. */
  patch<T extends KubeObject>(kind: Kind<T>, key: string, patch: object, subresource?: 'status'): Promise<T> {
    return this.send('PATCH', objectPath(kind, key) + (subresource ? `/${subresource}` : ''), patch);
  }

  replace<T extends KubeObject>(kind: Kind<T>, key: string, object: T, subresource?: 'status'): Promise<T> {
    const body = { apiVersion: kind.apiVersion, kind: kind.kind, ...object };
    return this.send('PUT', objectPath(kind, key) + (subresource ? `/${subresource}` : ''), body);
  }

  /** Reads, edits and writes back until no other write came between. Sends nothing when the edit changes nothing. */
  async update<T extends KubeObject>(
    kind: Kind<T>,
    key: string,
    edit: (object: T) => void,
    subresource?: 'status',
    /** Takes the place of the first read. */
    cached?: T,
  ): Promise<T> {
    for (let known = cached; ; known = undefined) {
      const before = known ?? (await this.get(kind, key));
      const after = structuredClone(before);
      edit(after);
      if (isDeepStrictEqual(before, after)) return before;
      try {
        return await this.replace(kind, key, after, subresource);
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
      }
    }
  }

  /** Succeeds when the object is gone already. */
  async delete(kind: Kind, key: string, options?: object): Promise<void> {
    await this.send('DELETE', objectPath(kind, key), options).catch(ignoreNotFound);
  }

  /** A query with its own `limit` gets that one page. */
  private async pages<T>(kind: Kind, query: Record<string, string>, accept?: string): Promise<KubeList<T>> {
    const pageSize = query.limit ? undefined : this.connection.pageSize;
    const items: T[][] = [];
    for (let next: Record<string, string> = pageSize ? { limit: String(pageSize) } : {}; ;) {
      const path = `${collectionPath(kind)}?${new URLSearchParams({ ...query, ...next }).toString()}`;
      const page = await this.send<KubeList<T>>('GET', path, undefined, accept);
      items.push(page.items ?? []);
      if (!pageSize || !page.metadata.continue) return { ...page, items: items.flat() };
      next = { ...next, continue: page.metadata.continue };
    }
  }
}
