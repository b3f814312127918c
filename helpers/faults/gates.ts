import { Fault, type FaultContext } from './fault.js';

/** Points at which an actor stops for as long as a scenario holds them. */
export class Gates {
  private holds: { fault: Fault; applies: (point: string) => boolean }[] = [];

  constructor(private readonly context: FaultContext) {}

  hold(description: string, applies: (point: string) => boolean, optional = false): Fault {
    const fault = new Fault(this.context, description, { optional, lasting: true });
    this.holds.push({ fault, applies });
    return fault;
  }

  /** The hold that stops an actor here, if any. */
  holding(point: string): Fault | undefined {
    this.holds = this.holds.filter(({ fault }) => !fault.over);
    const fault = this.holds.find(({ applies }) => applies(point))?.fault;
    fault?.fire();
    return fault;
  }

  /** Says whether it had to wait, after which the actor should look at the world again. */
  async pass(point: string): Promise<boolean> {
    let waited = false;
    for (let hold; (hold = this.holding(point)); waited = true) await hold.ended;
    return waited;
  }
}
