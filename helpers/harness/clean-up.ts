import pMap from 'p-map';
import { ignoreNotFound, type KubeClient, manyRequests } from '../kube/client.js';
import { crds, namespaces } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import { poll } from '../system/poll.js';

// With no controller manager a namespace never finishes going, and definitions belong to the cluster.
const keptResources = [namespaces.plural, crds.plural];
const kept = new RegExp(`/(${keptResources.join('|')})/[^/]+$`);

/** Whether someone deleted what the next scenario counts on finding. The cluster must then be prepared anew. */
export function deletedWhatIsKept(deletedResources: ReadonlySet<string>): boolean {
  return keptResources.some((resource) => deletedResources.has(resource));
}

/** For a cluster with controllers, which empty a deleted namespace. Nothing can be created in it until it is gone. */
export async function untilNamespacesAreGone(client: KubeClient, names: readonly string[]): Promise<void> {
  const assertGone = async (): Promise<void> => {
    const { items } = await client.list(namespaces);
    const going = items.find(({ metadata }) => metadata.deletionTimestamp && names.includes(metadata.name));
    if (going) throw new Error(`the namespace ${going.metadata.name} was deleted, and does not finish going`);
  };
  await poll(assertGone, { everyMs: 250, forMs: 120_000 });
}

async function remove(client: KubeClient, path: string): Promise<void> {
  const options = { gracePeriodSeconds: 0, propagationPolicy: 'Background' };
  const reply = await client.send<Partial<KubeObject>>('DELETE', path, options);
  if (reply.metadata?.finalizers?.length) await client.send('PATCH', path, { metadata: { finalizers: null } });
}

/** False when something could not be removed. */
export function removeObjects(client: KubeClient, paths: Iterable<string>): Promise<boolean> {
  const removable = [...paths].filter((path) => !kept.test(path));
  return pMap(removable, (path) => remove(client, path).catch(ignoreNotFound), manyRequests).then(
    () => true,
    () => false,
  );
}
