import type { WindowsAnswer } from '../../harness/host-needs.js';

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
    const builtIn = this.serviceControl(command);
    const answer = this.answers.find(({ match }) => new RegExp(match).test(command));
    return builtIn.exitCode ? builtIn : { ...builtIn, ...answer };
  }

  private serviceControl(command: string): Reply {
    const [, verb, name = ''] = /^(?:cmd \/c )?sc(?:\.exe)? (\w+) (\S+)/.exec(command) ?? [];
    if (!verb) return {};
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
