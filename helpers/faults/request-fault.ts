import type { RequestInfo } from '../kube/request-info.js';
import { Fault, type FaultContext } from './fault.js';
import { describeRule, matchesChanges, type RequestRule } from './rules.js';

/** Work that is done around a held write. The write goes on once `beforeCommit` has resolved. */
export interface AroundWrite {
  description: string;
  beforeCommit(info: RequestInfo): Promise<void>;
  /** The target has not had the reply yet. */
  afterCommit(info: RequestInfo): unknown;
}

export class RequestFault extends Fault {
  private matches = 0;

  constructor(
    context: FaultContext,
    readonly rule: RequestRule,
    readonly aroundWrite?: AroundWrite,
  ) {
    const lasting = rule.effect === 'hold' || rule.times === 'until-ended';
    super(context, aroundWrite?.description ?? describeRule(rule), { optional: rule.optional ?? false, lasting });
  }

  get spent(): boolean {
    const { times = 1 } = this.rule;
    return this.over || (times !== 'until-ended' && this.fired >= times);
  }

  /** Counts a request that matches, and says whether the fault hits it. `changes` holds the facts that it would write. */
  hits(changes: ReadonlyMap<string, unknown>): boolean {
    const { match, nth = 1 } = this.rule;
    if (this.spent || !matchesChanges(match, changes)) return false;
    this.matches += 1;
    if (this.matches < nth) return false;
    this.fire();
    return true;
  }
}
