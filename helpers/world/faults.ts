import { Fault } from '../faults/fault.js';
import { RequestFault } from '../faults/request-fault.js';
import type { RequestMatch, RequestRule } from '../faults/rules.js';
import { WatchHold } from '../faults/watches.js';
import type { Harness } from '../harness/harness.js';
import type { NodeFacts } from '../history/facts.js';

type RuleOptions = Omit<RequestRule, 'match' | 'effect'>;
type Named = { name: string };

export function writeTo<F extends keyof NodeFacts>(
  node: Named | 'any node',
  field: F,
  to?: NodeFacts[F],
): RequestMatch {
  return { verbs: ['patch', 'update'], resource: 'nodes', key: node === 'any node' ? undefined : node.name, field, to };
}

export const cordonOf = (node: Named): RequestMatch => writeTo(node, 'unschedulable', true);
export const uncordonOf = (node: Named): RequestMatch => writeTo(node, 'unschedulable', false);
/** A `TestNode` knows that write in its own dialect. */
export const acknowledgementOf = (node: Named & { acknowledgement?: RequestMatch }): RequestMatch =>
  node.acknowledgement ?? writeTo(node, 'lastAppliedDrain');
export const podListOf = ({ name }: Named): RequestMatch => ({ verbs: ['list'], resource: 'pods', selector: name });

export function evictionOf(pod: { key: string } | 'any pod'): RequestMatch {
  return { verbs: ['create'], resource: 'pods', subresource: 'eviction', key: pod === 'any pod' ? undefined : pod.key };
}

/** What a scenario can do to the target's requests. */
export class Faults {
  constructor(private readonly harness: Harness) {}

  inject(rule: RequestRule): Fault {
    const fault = new RequestFault(this.harness, rule);
    this.harness.apiProxy.faults.push(fault);
    return fault;
  }

  timeOut(match: RequestMatch, { when, ...options }: RuleOptions & { when: 'before-commit' | 'after-commit' }): Fault {
    return this.inject({ match, effect: `timeout-${when}`, ...options });
  }

  reset(match: RequestMatch, options?: RuleOptions): Fault {
    return this.inject({ match, effect: 'reset', ...options });
  }

  /** Answers 500 until the fault is ended. */
  keepFailing(match: RequestMatch, options?: RuleOptions): Fault {
    return this.inject({ match, effect: 'error', times: 'until-ended', ...options });
  }

  /** Keeps the request until the fault is ended. */
  hold(match: RequestMatch, options?: RuleOptions): Fault {
    return this.inject({ match, effect: 'hold', ...options });
  }

  holdWatch(resource: string): WatchHold {
    const hold = new WatchHold(this.harness, resource);
    this.harness.apiProxy.watches.holds.push(hold);
    return hold;
  }

  cutWatch(resource: string): void {
    const fault = new Fault(this.harness, `watch ${resource}: cut`, { optional: true, lasting: false, onWatch: true });
    if (this.harness.apiProxy.watches.cut(resource) > 0) fault.fire();
    fault.end();
  }

  /** Waits until one of the faults has hit. */
  untilHit(...faults: Fault[]): Promise<boolean> {
    const goal = `the target to run into: ${faults.map(({ description }) => description).join(', or ')}`;
    return this.harness.waits.until(goal, () => faults.some(({ fired }) => fired > 0) || 'not yet');
  }
}
