import { CommandTrap } from '../faults/command-trap.js';
import type { Fault, FaultContext } from '../faults/fault.js';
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

/** Records, answers, holds or fails each command on a host. */
export class HostCommands {
  readonly programs: Map<string, Program>;
  /** Changing commands that have not been answered yet. */
  private readonly running = new Set<Invocation>();
  private readonly given = new Set<CannedAnswer>();
  private readonly gates: Gates;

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
    const trap = new CommandTrap(this.context, {
      description: `the command ${pattern.source}: fails`,
      matches: (line, node) => node === this.host.record.node && pattern.test(line),
      optional: true,
      spring: () => Promise.resolve('fail'),
    });
    this.context.commandTraps.push(trap);
    return trap;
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
      record.note({ what: 'command', effect: 'read', detail: `${detail}   exit 1, injected` });
      call.printError('error: injected failure\n');
      return call.exit(1);
    }
    const action = this.actionFor(call);
    const answer = async (): Promise<void> => call.exit((await action?.perform(call)) ?? 0);
    if (action?.effect === 'read') {
      record.note({ what: 'command', effect: 'read', detail });
      return answer();
    }
    this.running.add(call);
    void call.closed.then(() => this.running.delete(call));
    await this.host.compareFiles();
    await record.place({ what: 'command', effect: action?.effect ?? 'unknown', detail });
    await this.gates.pass(detail);
    if (!this.running.delete(call)) return;
    return action?.effect === 'reboot' ? this.host.reboot(answer) : answer();
  }

  private actionFor({ program, args }: Invocation): Action | undefined {
    return cannedAction(this.canned, program, args, this.given) ?? this.programs.get(program)?.(args, this.host.state);
  }
}
