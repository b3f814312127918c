import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../errors/setup-error.js';
import { hasStatus, type KubeClient } from '../kube/client.js';
import { leases } from '../kube/kinds.js';
import { keyOf, microTime } from '../kube/objects.js';
import { liveNamespace } from './journal.js';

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
  const spec = (): object => ({ holderIdentity, leaseDurationSeconds, renewTime: microTime() });
  const held = await client.find(leases, key);
  if (held) await sleep(leaseDurationSeconds * 1000);
  await (
    held ? client.replace(leases, key, { ...held, spec: spec() }) : client.create(leases, { metadata, spec: spec() })
  ).catch((error: unknown) => {
    if (!hasStatus(error, 409, 404)) throw error;
    throw new SetupError(`Another nlc holds the Lease ${key} on this cluster. Wait until it ends, or stop it.`);
  });

  let released = false;
  const isOurs = (lease: { spec?: { holderIdentity?: string } } | undefined): boolean =>
    lease?.spec?.holderIdentity === holderIdentity;
  const renewing = (async (): Promise<void> => {
    while (!released) {
      const lease = await client.find(leases, key).catch(() => null);
      if (lease !== null && !isOurs(lease)) return onLost();
      if (lease) await client.replace(leases, key, { ...lease, spec: spec() }).catch(() => undefined);
      await sleep(renewMs);
    }
  })();
  return async () => {
    released = true;
    await renewing;
    if (isOurs(await client.find(leases, key))) await client.delete(leases, key);
  };
}
