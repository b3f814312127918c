import { CommandTrap, type TrapSetting } from '../faults/command-trap.js';
import { Fault, type FaultContext } from '../faults/fault.js';
import { Gates } from '../faults/gates.js';
import type { CannedAnswer } from '../harness/host-needs.js';
import type { Action, Invocation, Program } from './commands/command.js';
import { cannedAction, programsOf } from './commands/programs.js';
import type { HostRecord } from './host-record.js';
import type { HostState } from './host-state.js';

export interface CommandHost {
  state: HostState;
  record: HostRecord;
  compareFiles(): Promise<void>;
  /** Lets `answer` reach the executor before the daemon is killed. */
  reboot(answer: () => Promise<void>): Promise<void>;
}

// A command line may hold a random name, and would then be new each time.
const mostInterruptions = 8;

/** Records, answers, holds or fails each command on a host. */
export class HostCommands {
  readonly programs: Map<string, Program>;
  /** Changing commands that have not been answered yet. */
  private readonly running = new Set<Invocation>();
  private readonly given = new Set<CannedAnswer>();
  private readonly gates: Gates;
  private interruption?: (line: string) => Promise<boolean>;

  constructor(
    private readonly context: FaultContext & { commandTraps: CommandTrap[] },
    private readonly host: CommandHost,
    private readonly canned: CannedAnswer[],
  ) {
    this.programs = programsOf(host.state.kind);
    this.gates = new Gates(context);
  }

  /** Holds each command that would change the host, and whose line `applies` accepts. */
  hold(description: string, applies: (line: string) => boolean): Fault {
    return this.gates.hold(description, applies, true);
  }

  /** The next command whose line matches exits with 1, and does nothing. */
  failOnce(pattern: RegExp): Fault {
    return this.trap({ description: `the command ${pattern.source}: fails`, matches: (line) => pattern.test(line) });
  }

  /** So does every such command, until the fault is ended. */
  keepFailing(description: string, pattern: RegExp): CommandTrap {
    return this.trap({
      description: `${description}: keeps failing`,
      matches: (line) => pattern.test(line),
      repeats: true,
    });
  }

  /** Calls `interrupt` in place of each command that would change the host, the first time that it comes. */
  interruptEachChange(description: string, interrupt: () => Promise<void>): Fault {
    const fault = new Fault(this.context, description, { optional: false, lasting: false });
    const met = new Set<string>();
    this.interruption = async (line) => {
      if (fault.over || met.has(line) || met.size >= mostInterruptions) return false;
      met.add(line);
      fault.fire();
      await this.host.record.place({ what: 'signal', injected: true, detail: `SIGKILL to the daemon at ${line}` });
      await interrupt();
      return true;
    };
    return fault;
  }

  /** Sends SIGTERM to the commands that are at work, and says whether there were any. */
  terminateRunning(): boolean {
    const calls = [...this.running];
    for (const call of calls) {
      this.host.record.note({ what: 'signal', detail: `SIGTERM to ${[call.program, ...call.args].join(' ')}` });
      this.running.delete(call);
      call.terminate();
    }
    return calls.length > 0;
  }

  async serve(call: Invocation): Promise<void> {
    const detail = [call.program, ...call.args].join(' ');
    const { record } = this.host;
    const trap = this.context.commandTraps.find((candidate) => candidate.catches(detail, record.node));
    const fate = trap ? await trap.setting.spring(record.node) : 'run';
    if (fate === 'drop') return;
    if (fate === 'fail') {
      await record.place({
        what: 'command',
        effect: 'read',
        exitCode: 1,
        injected: true,
        detail: `${detail}   exit 1, injected`,
      });
      call.printError('error: injected failure\n');
      return call.exit(1);
    }
    const action = this.actionFor(call);
    const answer = async (): Promise<void> => call.exit((await action?.perform(call)) ?? 0);
    if (action?.effect === 'read') {
      const { exitCode } = action;
      record.note({
        what: 'command',
        effect: 'read',
        exitCode,
        detail: exitCode ? `${detail}   exit ${exitCode}` : detail,
      });
      return answer();
    }
    if (this.interruption && (await this.interruption(detail))) return;
    this.running.add(call);
    void call.closed.then(() => this.running.delete(call));
    await this.host.compareFiles();
    await record.place({ what: 'command', effect: action?.effect ?? 'unknown', detail });
    await this.gates.pass(detail);
    if (!this.running.delete(call)) return;
    return action?.effect === 'reboot' ? this.host.reboot(answer) : answer();
  }

  private trap({
    matches,
    ...setting
  }: Pick<TrapSetting, 'description' | 'repeats'> & { matches: (line: string) => boolean }): CommandTrap {
    const trap = new CommandTrap(this.context, {
      ...setting,
      matches: (line, node) => node === this.host.record.node && matches(line),
      optional: true,
      spring: () => Promise.resolve('fail'),
    });
    this.context.commandTraps.push(trap);
    return trap;
  }

  private actionFor({ program, args }: Invocation): Action | undefined {
    return cannedAction(this.canned, program, args, this.given) ?? this.programs.get(program)?.(args, this.host.state);
  }
}
