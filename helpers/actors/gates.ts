import { Fault, type FaultContext } from '../faults/fault.js';

/** Points at which an actor stops for as long as a scenario holds them. */
export class Gates {
  private holds: { fault: Fault; applies: (point: string) => boolean }[] = [];

  constructor(private readonly context: FaultContext) {}

  hold(description: string, applies: (point: string) => boolean, optional = false): Fault {
    const fault = new Fault(this.context, description, { optional, lasting: true });
    this.holds.push({ fault, applies });
    return fault;
  }

  /** Says whether it had to wait, after which the actor should look at the world again. */
  async pass(point: string): Promise<boolean> {
    this.holds = this.holds.filter(({ fault }) => !fault.over);
    const hold = this.holds.find(({ applies }) => applies(point));
    if (!hold) return false;
    hold.fault.fire();
    await hold.fault.ended;
    await this.pass(point);
    return true;
  }
}
