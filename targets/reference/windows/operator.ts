import { nodes, secrets } from '../../../helpers/kube/kinds.js';
import { machines, machineSets } from '../../../helpers/openshift/kinds.js';
import { privateKeySecret } from '../../../helpers/openshift/names.js';
import type { Machine } from '../../../helpers/openshift/objects.js';
import { keyHash, privateKeyField, publicKeyOf, secretText } from '../../../helpers/openshift/ssh-keys.js';
import type { Api } from '../api.js';
import { has } from '../defects.js';
import { log, workQueue } from '../loop.js';
import { configure, type WindowsOptions } from './configure.js';
import { Fleet } from './fleet.js';
import { Rotation } from './rotation.js';
import { syncUserData } from './user-data.js';

export async function runWindowsOperator(api: Api, options: WindowsOptions): Promise<void> {
  const rotation = new Rotation(api);
  let cachedMachines: ReadonlyMap<string, Machine> = new Map();
  let firstKey: string | undefined;
  let firstSave: string | undefined;
  const readKey = async (): Promise<string> => secretText(await api.find(secrets, privateKeySecret), privateKeyField);

  const wakeHost = workQueue(async (key) => {
    const privateKey = await readKey();
    await configure(api, key, has('log-in-with-first-key') ? (firstKey ?? privateKey) : privateKey, options).catch(
      (error: unknown) => {
        const refused = (error as { level?: string }).level === 'client-authentication';
        if (refused && has('replace-on-refusal')) return api.delete(machines, key);
        throw error;
      },
    );
  });

  const wake = workQueue(async () => {
    const privateKey = await readKey();
    const publicKey = publicKeyOf(privateKey);
    if (!publicKey && !(privateKey && has('rotate-on-unreadable-key'))) return log('there is no readable private key');
    firstKey ??= privateKey;
    firstSave ??= publicKey;
    const userData = publicKey ? syncUserData(api, publicKey, privateKey) : undefined;
    if (has('delete-before-user-data')) userData?.catch(() => wake('all'));
    else await userData;

    // Machines before Nodes: a Machine that is listed as linked then has its Node in the later list.
    const live = (await api.list(machines)).items;
    const fleet = new Fleet(
      has('count-from-cache') ? [...cachedMachines.values()] : live,
      (await api.list(nodes)).items,
      (await api.list(machineSets)).items,
    );
    for (const key of fleet.unconfigured()) wakeHost(key);
    const resaved = has('rotate-on-every-save') && privateKey !== firstKey && publicKey === firstSave;
    if (await rotation.step(fleet, publicKey && !resaved ? keyHash(publicKey) : 'none')) return 'again';
  });

  const changed = (): void => wake('all');
  [cachedMachines] = await Promise.all([
    api.follow(machines, changed),
    api.follow(machineSets, changed),
    api.follow(nodes, changed),
    api.follow(secrets, changed),
  ]);
  changed();
}
