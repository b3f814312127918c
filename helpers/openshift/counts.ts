import type { Snapshot } from '../history/facts.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { isAvailable, isDegraded, isDone, membersOf } from './pools.js';

/** The first count or condition of any pool that does not match the pool's nodes. */
export function countsShortfall(cluster: Snapshot): Shortfall | undefined {
  for (const [key, pool] of cluster.all('MachineConfigPool')) {
    const members = membersOf(cluster, key).map(([, node]) => node);
    const updated = members.filter((node) => isDone(node) && node.currentConfig === pool.target);
    const ready = updated.filter(isAvailable).length;
    const degraded = members.filter(isDegraded).length;
    const truth = {
      machineCount: members.length,
      updatedMachineCount: updated.length,
      readyMachineCount: ready,
      degradedMachineCount: degraded,
      // Whether a node that failed is also unavailable is the controller's choice.
      unavailableMachineCount:
        degraded > 0 ? pool.unavailableMachineCount : members.filter((node) => !isAvailable(node)).length,
      Updated: ready === members.length ? 'True' : 'False',
      Updating: ready === members.length || pool.paused ? 'False' : 'True',
    };
    const field = (Object.keys(truth) as (keyof typeof truth)[]).find((name) => pool[name] !== truth[name]);
    if (field)
      return {
        kind: 'MachineConfigPool',
        key,
        clause: field,
        reason: `pool ${key} has ${field} ${pool[field] ?? 'unset'}, where its nodes make it ${truth[field]}`,
      };
  }
  return undefined;
}

/** The first pool whose count or condition hides a node that has failed, or shows one where none has. */
export function degradedShortfall(cluster: Snapshot): Shortfall | undefined {
  for (const [key, pool] of cluster.all('MachineConfigPool')) {
    const failed = membersOf(cluster, key).filter(([, node]) => isDegraded(node));
    const state = failed.map(([name, node]) => `${name} is ${node.state}`).join(' and ') || 'no node of it has failed';
    const because = (clause: 'degradedMachineCount' | 'Degraded'): Shortfall => ({
      kind: 'MachineConfigPool',
      key,
      clause,
      reason: `pool ${key} has ${clause} ${pool[clause] ?? 'unset'} while ${state}`,
    });
    if (pool.degradedMachineCount !== failed.length) return because('degradedMachineCount');
    if ((pool.Degraded === 'True') !== failed.length > 0) return because('Degraded');
  }
  return undefined;
}

/** The first pool whose conditions do not quote the reason of a node that has failed. */
export function reasonShortfall(cluster: Snapshot): Shortfall | undefined {
  for (const [key, { degradedMessage = '' }] of cluster.all('MachineConfigPool')) {
    for (const [name, node] of membersOf(cluster, key)) {
      if (!isDegraded(node) || degradedMessage.includes(node.reason ?? '')) continue;
      const says = degradedMessage ? `says "${degradedMessage}"` : 'gives no reason';
      return { kind: 'MachineConfigPool', key, reason: `pool ${key} ${says}, where ${name} reports "${node.reason}"` };
    }
  }
  return undefined;
}
