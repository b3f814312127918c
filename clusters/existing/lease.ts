import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Lease } from '@kubernetes/client-node';
import { liveNamespace } from '../../helpers/harness/live/journal.js';
import { hasStatus, ignoreNotFound, type KubeClient } from '../../helpers/kube/client.js';
import { CoordinationV1Api, V1MicroTime } from '../../helpers/kube/client-node.js';
import { keyOf } from '../../helpers/kube/objects.js';
import { typedClient } from '../../helpers/kube/typed.js';
import { SetupError } from '../../helpers/system/setup-error.js';

const metadata = { name: 'nlc', namespace: liveNamespace };
const key = keyOf({ metadata });
const renewMs = 1000;
const leaseDurationSeconds = 5;

/**
 * Keeps a second run, and a restore, off the cluster. A holder is taken for dead when the Lease does not change for its
 * duration, so no two clocks are compared. Returns the function that releases it.
 */
export async function takeLease(
  client: KubeClient,
  holderIdentity: string,
  onLost: () => void,
): Promise<() => Promise<void>> {
  const api = typedClient(client.connection, CoordinationV1Api);
  const renewed = (lease: V1Lease): V1Lease => ({
    ...lease,
    spec: { holderIdentity, leaseDurationSeconds, renewTime: new V1MicroTime() },
  });
  const find = (): Promise<V1Lease | undefined> => api.readNamespacedLease(metadata).catch(ignoreNotFound);
  const renew = (lease: V1Lease): Promise<V1Lease> => api.replaceNamespacedLease({ ...metadata, body: renewed(lease) });
  const held = await find();
  if (held) await sleep(leaseDurationSeconds * 1000);
  await (
    held ? renew(held) : api.createNamespacedLease({ namespace: liveNamespace, body: renewed({ metadata }) })
  ).catch((error: unknown) => {
    if (!hasStatus(error, 409, 404)) throw error;
    throw new SetupError(`Another nlc holds the Lease ${key} on this cluster. Wait until it ends, or stop it.`);
  });

  let released = false;
  const isOurs = (lease: V1Lease | undefined): boolean => lease?.spec?.holderIdentity === holderIdentity;
  const renewing = (async (): Promise<void> => {
    while (!released) {
      const lease = await find().catch(() => null);
      if (lease !== null && !isOurs(lease)) return onLost();
      if (lease) await renew(lease).catch(() => undefined);
      await sleep(renewMs);
    }
  })();
  return async () => {
    released = true;
    await renewing;
    if (isOurs(await find())) await api.deleteNamespacedLease(metadata).catch(ignoreNotFound);
  };
}
