import { Fault, type FaultContext } from './fault.js';

export interface TrapSetting {
  description: string;
  matches(line: string, node: string): boolean;
  /** The match at which it springs. 1 by default. */
  nth?: number;
  /** From then on it springs at every match, until it is ended. */
  repeats?: boolean;
  optional?: boolean;
  /** It hinders the target until it is ended. */
  lasting?: boolean;
  /** The command waits for this, before it is recorded. `drop` leaves it unanswered. */
  spring(node: string): Promise<'run' | 'fail' | 'drop'>;
}

/** A fault that meets one command, on whichever host. */
export class CommandTrap extends Fault {
  /** How many commands it has met. */
  matches = 0;

  constructor(
    context: FaultContext,
    readonly setting: TrapSetting,
  ) {
    super(context, setting.description, { optional: setting.optional ?? false, lasting: setting.lasting ?? false });
  }

  /** Counts a command that matches, and says whether the trap springs. */
  catches(line: string, node: string): boolean {
    if (this.over || !this.setting.matches(line, node)) return false;
    this.matches += 1;
    const { nth = 1, repeats = false } = this.setting;
    // It fires once, or a daemon that only tries again would be given ever more time.
    if (this.matches === nth) this.fire();
    return this.matches === nth || (repeats && this.matches > nth);
  }
}
