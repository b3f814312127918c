import { hasStatus } from '../../../helpers/kube/client.js';
import { nodes } from '../../../helpers/kube/kinds.js';
import { keyOf } from '../../../helpers/kube/objects.js';
import { machines } from '../../../helpers/openshift/kinds.js';
import { windowsAnnotation } from '../../../helpers/openshift/names.js';
import type { Machine, MachineSet } from '../../../helpers/openshift/objects.js';
import type { Api } from '../api.js';
import { holds } from '../conditions.js';
import { has } from '../defects.js';
import { log } from '../loop.js';
import { does } from '../styles.js';
import type { Fleet } from './fleet.js';

/** Replaces the Machines that are on another key, one of each set at a time. */
export class Rotation {
  private readonly deleted = new Set<string>();
  private readonly setsUnderWay = new Set<string>();
  private gaveUp = false;

  constructor(private readonly api: Api) {}

  /** Says whether it deleted a Machine. */
  async step(fleet: Fleet, keyHash: string): Promise<boolean> {
    for (const set of this.gaveUp ? [] : fleet.sets) {
      const machine = this.isWhole(fleet, set) ? this.next(fleet, set, keyHash) : undefined;
      if (!machine) continue;
      this.setsUnderWay.add(keyOf(set));
      if (does('cordon-before-deleting'))
        await this.api.patch(nodes, machine.status?.nodeRef?.name ?? '', { spec: { unschedulable: true } });
      await this.api.delete(machines, keyOf(machine)).catch((error: unknown) => {
        this.gaveUp = has('give-up-rotation') && hasStatus(error, 504);
        if (!has('forget-failed-deletion')) throw error;
      });
      if (has('strip-finalizer')) await this.api.patch(machines, keyOf(machine), { metadata: { finalizers: null } });
      this.deleted.add(keyOf(machine));
      log(`deleted ${keyOf(machine)}`);
      return true;
    }
    return false;
  }

  private isWhole(fleet: Fleet, set: MachineSet): boolean {
    if (has('pace-in-memory') && !this.setsUnderWay.has(keyOf(set))) return true;
    const isHealthy = (machine: Machine): boolean =>
      fleet.isConfigured(machine) ||
      (has('count-provisioned') && machine.status?.phase === 'Provisioned') ||
      (has('count-running') && machine.status?.phase === 'Running');
    return fleet.membersOf(set).filter(isHealthy).length >= (set.spec.replicas ?? 1);
  }

  /** A node that is NotReady goes first, so that the set keeps the ones that work. */
  private next(fleet: Fleet, set: MachineSet, keyHash: string): Machine | undefined {
    const isReady = (machine: Machine): boolean =>
      has('ignore-readiness') || holds(fleet.nodeOf(machine)?.status?.conditions, 'Ready');
    const members = fleet
      .membersOf(set)
      .filter((machine) => fleet.isConfigured(machine) && !this.deleted.has(keyOf(machine)));
    const outdated = members.filter(
      (machine) => fleet.nodeOf(machine)?.metadata.annotations?.[windowsAnnotation.keyHash] !== keyHash,
    );
    const lastReadyOfSeveral = members.length > 1 && members.filter(isReady).length === 1;
    return (
      outdated.find((machine) => !isReady(machine)) ??
      (lastReadyOfSeveral ? undefined : outdated.at(does('reverse-order') ? -1 : 0))
    );
  }
}
