import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { leases } from '../../helpers/kube/kinds.js';
import { microTime } from '../../helpers/kube/objects.js';
import { operatorNamespace as namespace } from '../../helpers/openshift/names.js';
import type { Api } from './api.js';
import { has } from './defects.js';
import { retried } from './loop.js';
import { does } from './styles.js';

const leaseDurationSeconds = 2;

/** Some take a new name at each start, as client-go does. Others keep that of their pod, and with it their Lease. */
const identity = (): string => (does('hold-a-lease') ? randomUUID() : `${hostname()}_${process.cwd()}`);

const waitsForRelease = (role: string): boolean =>
  (role === 'controller' && has('wait-for-lease-release')) ||
  (role === 'operator' && has('operator-waits-for-release')) ||
  (role === 'windows' && has('windows-waits-for-release'));

/** Resolves once this process holds the role's Lease. It renews it, and exits if it loses it. */
export async function lead(api: Api, name: string): Promise<void> {
  const holderIdentity = identity();
  const take = async (): Promise<boolean> => {
    const lease = await api.find(leases, `${namespace}/${name}`);
    const spec = { holderIdentity, leaseDurationSeconds, renewTime: microTime() };
    const expired = Date.parse(lease?.spec?.renewTime ?? '') + leaseDurationSeconds * 1000 < Date.now();
    if (lease && lease.spec?.holderIdentity !== holderIdentity && (!expired || waitsForRelease(name))) return false;
    await (lease ? api.write(leases, lease, { spec }) : api.create(leases, { metadata: { name, namespace }, spec }));
    return true;
  };
  const renew = async (): Promise<never> => {
    do await sleep(500);
    while (await retried(take));
    process.exit(1);
  };
  while (!(await retried(take))) await sleep(200);
  void renew();
}
