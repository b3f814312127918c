import type { EventOf, Role } from '../history/events.js';
import type { History } from '../history/history.js';
import { inconclusive, type Outcome, pass } from './requirement.js';

/**
 * Judges what a role owes after one of its replicas was killed for good while another ran. `owed` is given that kill.
 * Any design will do: a Lease, another lock, or replicas that all work.
 */
export function afterHandOver(history: History, role: Role, owed: (kill: EventOf<'process'>) => Outcome): Outcome {
  const own = history.of('process').filter((event) => event.role === role);
  const kill = own.find(({ what }) => what === 'stopped');
  const starts = own.filter(({ what }) => what === 'started');
  const standby = kill && starts.find(({ replica, seq }) => replica !== kill.replica && seq < kill.seq);
  if (!standby || starts.some(({ replica, seq }) => replica === kill.replica && seq > kill.seq))
    return inconclusive(`no replica of the ${role} was killed for good while another ran`);
  const outcome = owed(kill);
  if (outcome.verdict === 'pass') return pass('the other replica finished the work of the one that was killed');
  if (outcome.verdict !== 'fail') return outcome;
  return {
    ...outcome,
    evidence: [{ event: standby, note: 'this one had to take over' }, { event: kill }, ...outcome.evidence],
  };
}
