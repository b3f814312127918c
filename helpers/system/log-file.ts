import { appendFileSync } from 'node:fs';

const maxLogBytes = 16 * 1024 * 1024;

/** A program's log, of limited size. Lines that arrive together are written together. */
export class LogFile {
  private pending: string[] = [];
  private bytes = 0;

  constructor(
    private readonly path: string,
    private readonly scrub: (text: string) => string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** False once the log is cut off. */
  add(line: string): boolean {
    if (this.bytes > maxLogBytes) return false;
    this.bytes += Buffer.byteLength(line) + 1;
    const text = this.bytes > maxLogBytes ? `[the log is cut off at ${maxLogBytes} bytes]` : line;
    if (this.pending.push(text) === 1) queueMicrotask(() => this.flush());
    return true;
  }

  private flush(): void {
    const text = this.scrub(this.pending.join('\n'));
    this.pending = [];
    try {
      appendFileSync(this.path, `${text}\n`);
    } catch (error) {
      this.onError(error);
    }
  }
}
