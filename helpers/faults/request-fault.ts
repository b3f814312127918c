import { isDeepStrictEqual } from 'node:util';
import { Fault, type FaultContext } from './fault.js';
import { describeRule, type RequestRule } from './rules.js';

export class RequestFault extends Fault {
  private matches = 0;

  constructor(
    context: FaultContext,
    readonly rule: RequestRule,
  ) {
    const lasting = rule.effect === 'hold' || rule.times === 'until-ended';
    super(context, describeRule(rule), { optional: rule.optional ?? false, lasting });
  }

  get spent(): boolean {
    const { times = 1 } = this.rule;
    return this.over || (times !== 'until-ended' && this.fired >= times);
  }

  /** Counts a request that matches, and says whether the fault hits it. `changes` holds the facts that it would write. */
  hits(changes: ReadonlyMap<string, unknown>): boolean {
    const { match, nth = 1 } = this.rule;
    if (this.spent) return false;
    if (match.field && !changes.has(match.field)) return false;
    if (match.field && match.to !== undefined && !isDeepStrictEqual(changes.get(match.field), match.to)) return false;
    this.matches += 1;
    if (this.matches < nth) return false;
    this.fire();
    return true;
  }
}
