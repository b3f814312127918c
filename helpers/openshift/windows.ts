import type { Facts, Snapshot } from '../history/facts.js';
import type { Change, History } from '../history/history.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { privateKeySecret, userDataSecret } from './names.js';

export const nameOf = (key: string): string => key.slice(key.indexOf('/') + 1);

/** Undefined while the Secret is missing or unreadable. */
export const currentKey = (cluster: Snapshot): string | undefined =>
  cluster.get('Secret', privateKeySecret)?.keyHashes[0];

/** Every change of the private key's Secret. */
export const keySaves = (history: History): readonly Change<'Secret'>[] =>
  history.changesOf('Secret', privateKeySecret);

export const userDataKeys = (cluster: Snapshot): string[] | undefined =>
  cluster.get('Secret', userDataSecret)?.keyHashes;

/** It is not being deleted, and its Node has been configured. */
export function isConfigured(cluster: Snapshot, { deleting, node = '' }: Facts<'Machine'>): boolean {
  return !deleting && cluster.get('Node', node)?.windowsVersion !== undefined;
}

export function machinesOf(cluster: Snapshot, set: string | undefined): [string, Facts<'Machine'>][] {
  return cluster.all('Machine').filter(([, machine]) => machine.set === set);
}

export function userDataShortfall(cluster: Snapshot): Shortfall | undefined {
  const key = currentKey(cluster);
  const held = userDataKeys(cluster);
  if (key === undefined || (held?.length === 1 && held[0] === key)) return undefined;
  const problem = !held
    ? 'does not exist'
    : held.includes(key)
      ? 'still holds an old key'
      : 'does not hold the new public key';
  return { kind: 'Secret', key: userDataSecret, reason: `${nameOf(userDataSecret)} ${problem}` };
}

/** Why a set waits for the Machine API or the cloud, if it does. The operator acts only on a Machine with an instance. */
export function cloudDelay(cluster: Snapshot, set: string | undefined): string | undefined {
  const members = machinesOf(cluster, set);
  for (const [key, { deleting, phase = 'New' }] of members) {
    if (deleting) return `Machine ${nameOf(key)} is still being deleted`;
    if (phase !== 'Provisioned' && phase !== 'Running') return `Machine ${nameOf(key)} is in phase ${phase}`;
  }
  const replicas = cluster.get('MachineSet', set ?? '')?.replicas ?? 0;
  return members.length < replicas ? `set ${nameOf(set ?? '')} has made no replacement` : undefined;
}

/** A Windows Machine of a set that is not yet a configured replacement on the current key. */
export function rotationShortfall(
  cluster: Snapshot,
  originals: ReadonlySet<string>,
  isExcused: (set: string | undefined) => boolean = () => false,
): Shortfall | undefined {
  const inSets = cluster.all('Machine').filter(([, { windows, set }]) => windows && set);
  for (const [key, machine] of inSets.filter(([, { set }]) => !isExcused(set))) {
    const because = (reason: string): Shortfall => ({
      kind: 'Machine',
      key,
      reason: `Machine ${nameOf(key)} ${reason}`,
    });
    if (originals.has(key)) return because('was not replaced');
    if (!isConfigured(cluster, machine)) return because('was not configured');
    if (cluster.get('Node', machine.node ?? '')?.keyHash !== currentKey(cluster))
      return because('is not on the new key');
    if (machinesOf(cluster, machine.set).length !== cluster.get('MachineSet', machine.set ?? '')?.replicas)
      return because('is in a set that is short of its replicas');
  }
  return inSets.length > 0
    ? undefined
    : { kind: 'Secret', key: privateKeySecret, reason: 'no Windows Machine is left' };
}
