import { hasStatus, type KubeClient } from './client.js';
import type { Kind } from './kinds.js';
import { type AnyObject, keyOf, type KubeObject } from './objects.js';
import { servedResources } from './typed.js';

export async function discoverKind(client: KubeClient, apiVersion: string, kind: string): Promise<Kind<AnyObject>> {
  const resources = await servedResources(client.connection, apiVersion);
  const found = resources.find((resource) => resource.kind === kind && !resource.name.includes('/'));
  if (!found) throw new Error(`the cluster does not serve ${kind} in ${apiVersion}`);
  return { apiVersion, kind, plural: found.name, namespaced: found.namespaced };
}

/** Creates the object, or merges it into the one that exists. Its status is written too. */
export async function applyObject<T extends KubeObject>(
  client: KubeClient,
  object: T & { status?: unknown },
  known?: Kind<T>,
): Promise<void> {
  const kind: Kind = known ?? (await discoverKind(client, object.apiVersion ?? '', object.kind ?? ''));
  await client.create(kind, object).catch((error: unknown) => {
    // A part of an object is refused as invalid before it is found to exist.
    if (!hasStatus(error, 409, 422)) throw error;
    return client.patch(kind, keyOf(object), object).catch((second: unknown) => {
      throw hasStatus(second, 404) ? error : second;
    });
  });
  if (object.status) await client.patch(kind, keyOf(object), { status: object.status }, 'status');
}
