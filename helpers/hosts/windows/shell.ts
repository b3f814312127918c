import type { WindowsAnswer } from '../../harness/host-needs.js';
import { matchPattern } from '../../system/pattern.js';
import { stepsOf } from './command-line.js';

export type Reply = Omit<WindowsAnswer, 'match'>;

const noSuchService = {
  stdout: '[SC] OpenService FAILED 1060:\r\n\r\nThe specified service does not exist as an installed service.\r\n',
  exitCode: 1060,
};

/** Keeps the state of a Windows host's services. Any other command succeeds, and prints nothing. */
export class WindowsShell {
  private readonly services = new Map<string, 'RUNNING' | 'STOPPED'>();

  constructor(private readonly answers: WindowsAnswer[]) {}

  run(command: string): Reply {
    const builtIn = this.runSteps(command);
    const answer = this.answers.find(({ match }) => matchPattern(match, command));
    return builtIn.exitCode ? builtIn : { ...builtIn, ...answer };
  }

  private runSteps(command: string): Reply {
    let reply: Reply = {};
    for (const { program, args, after } of stepsOf(command)) {
      if (after === (reply.exitCode ? '&&' : '||')) continue;
      const { stdout = '', exitCode, registersNode } = program === 'sc' ? this.serviceControl(args) : {};
      reply = {
        stdout: (reply.stdout ?? '') + stdout,
        exitCode,
        registersNode: reply.registersNode === true || registersNode,
      };
    }
    return reply;
  }

  /** Windows tells no upper from lower case in either word. */
  private serviceControl(args: string[]): Reply {
    const [verb, name] = args.map((word) => word.toLowerCase());
    if (!verb || !name || name.endsWith('=')) return {};
    if (verb === 'create') {
      if (this.services.has(name)) return { stdout: '[SC] CreateService FAILED 1073:\r\n', exitCode: 1073 };
      this.services.set(name, 'STOPPED');
    }
    if (!this.services.has(name)) return noSuchService;
    if (verb === 'start' || verb === 'stop') this.services.set(name, verb === 'start' ? 'RUNNING' : 'STOPPED');
    if (verb === 'delete') this.services.delete(name);
    const stdout = ['query', 'start', 'stop'].includes(verb)
      ? `SERVICE_NAME: ${name}\r\n        STATE : ${this.services.get(name)}\r\n`
      : '[SC] SUCCESS\r\n';
    return { stdout, registersNode: verb === 'start' && name === 'kubelet' };
  }
}
