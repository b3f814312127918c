import { createInterface, type Interface } from 'node:readline';

/** Gives each line of standard input to whoever began to wait for one last. */
export class EnterKey {
  private readonly waiting: (() => void)[] = [];
  private lines: Interface | undefined;

  /** Also resolves at the signal. */
  pressed(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    // Not as a terminal, which would take Ctrl-C away from the process.
    this.lines ??= createInterface({ input: process.stdin, terminal: false })
      .on('line', () => this.waiting.at(-1)?.())
      .on('error', () => undefined);
    return new Promise((resolve) => {
      const leave = (): void => {
        this.waiting.splice(this.waiting.indexOf(leave), 1);
        signal.removeEventListener('abort', leave);
        resolve();
      };
      signal.addEventListener('abort', leave);
      this.waiting.push(leave);
    });
  }
}
