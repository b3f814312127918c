import type { HostState } from '../host-state.js';

/** A running executor, as the harness sees it. */
export interface Invocation {
  program: string;
  args: string[];
  /** Resolves when the executor has gone, however it went. */
  closed: Promise<void>;
  print(text: string): void;
  printError(text: string): void;
  readInput(): Promise<string>;
  exit(code: number): void;
  /** The executor becomes a real program, with the daemon's own view of the host. */
  exec(command: string[]): void;
  /** The executor dies of SIGTERM. */
  terminate(): void;
}

/** What a command would do. It is known before it is done, so that the command can be held in between. */
export interface Action {
  effect: 'read' | 'change' | 'reboot' | 'unknown';
  /** The host refuses the command, with this code. */
  exitCode?: number;
  /** Resolves to the exit code, 0 by default. */
  perform(call: Invocation): Promise<number | void> | number | void;
}

/** Undefined for a use of the program that it does not know. */
export type Program = (args: string[], state: HostState) => Action | undefined;

export const answer = (output = '', code = 0): Action => ({
  effect: 'read',
  perform(call) {
    call.print(output);
    return code;
  },
});

export const refusal = (message: string, exitCode = 1): Action => ({
  effect: 'read',
  exitCode,
  perform(call) {
    call.printError(`${message}\n`);
    return exitCode;
  },
});

export const change = (apply: () => unknown = () => undefined): Action => ({
  effect: 'change',
  perform: () => void apply(),
});

export const reboot: Action = { effect: 'reboot', perform: () => undefined };

export const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'));
