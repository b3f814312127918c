// A deletion leaves no trace of its author, so it is put down to the target only where the circumstances allow.
import type { HistoryEvent } from '../../history/events.js';
import type { Facts } from '../../history/facts.js';
import { machinesOf } from '../../openshift/windows.js';
import type { Recorder } from '../recorder.js';

/** Anyone may delete a pod during one drain. Deletions in the drains of two nodes are the controller's habit. */
export class PodDeletions {
  private readonly nodes = new Set<string>();
  private readonly withheld: (() => void)[] = [];

  add(node: string, blame: () => void): void {
    this.nodes.add(node);
    this.withheld.push(blame);
    if (this.nodes.size > 1) for (const earlier of this.withheld.splice(0)) earlier();
  }
}

/** Whether a scale-down or a health check had a reason to delete the Machine that began to leave at `rv`. */
export function othersHadCause(recorder: Recorder, machine: Facts<'Machine'>, rv: number): boolean {
  const replicas = recorder.get('MachineSet', machine.set ?? '')?.replicas ?? 0;
  const staying = machinesOf(recorder, machine.set).filter(([, { deleting }]) => !deleting);
  const node = recorder.get('Node', machine.node ?? '');
  // The watch on Nodes may be ahead, and show what the deletion itself did.
  const wasNotReady = node?.ready === false && recorder.since(node) < rv;
  return staying.length >= replicas || machine.phase === 'Failed' || machine.node === undefined || wasNotReady;
}

/** A Machine that has begun to leave in this history, and not at the operator's word. */
export function machineDeletedByOthers(events: readonly HistoryEvent[]): string | undefined {
  const blamed = new Set(
    events.flatMap((event) => (event.type === 'request' && event.actor === 'windows' ? [event.key] : [])),
  );
  return events
    .flatMap((event) => (event.type === 'object' && event.kind === 'Machine' ? [event] : []))
    .find(({ key, facts }) => (facts as Facts<'Machine'> | null)?.deleting !== false && !blamed.has(key))?.key;
}
