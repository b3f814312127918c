import pMap from 'p-map';
import { ignoreNotFound, type KubeClient, manyRequests } from '../kube/client.js';
import type { KubeObject } from '../kube/objects.js';

// With no controller manager a namespace never finishes going, and definitions belong to the cluster.
const kept = /\/(namespaces|customresourcedefinitions)\/[^/]+$/;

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
