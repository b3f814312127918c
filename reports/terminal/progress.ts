import { createLogUpdate } from 'log-update';
import { seconds } from '../../helpers/history/narrate.js';
import { paint, plain } from './text.js';

const redrawMs = 200;
const quietMs = 30_000;

interface Task {
  title: string;
  startedAt: number;
  waitingFor?: string;
}

/** What is running, redrawn in place on a terminal. Elsewhere it prints plain lines only. */
export class Progress {
  private readonly tasks = new Map<string, Task>();
  private readonly redraw =
    process.stdout.isTTY && process.env.TERM !== 'dumb'
      ? createLogUpdate(process.stdout, { showCursor: true })
      : undefined;
  private readonly timer = setInterval(() => this.tick(), redrawMs).unref();
  private printedAt = performance.now();
  private finished = 0;

  constructor(
    private readonly total: number,
    /** Stands in for the count, where the total is not known at the start. */
    private readonly status?: () => string,
  ) {}

  /** A line that stays. */
  print(text: string): void {
    this.redraw?.clear();
    console.log(text);
    this.printedAt = performance.now();
  }

  start(key: string, title: string): void {
    this.tasks.set(key, { title, startedAt: performance.now() });
  }

  waiting(key: string, goal: string): void {
    const task = this.tasks.get(key);
    if (task) task.waitingFor = goal;
  }

  /** Returns the count and the time taken, for the caller's line. */
  finish(key: string): string {
    const task = this.tasks.get(key);
    this.tasks.delete(key);
    this.finished += 1;
    return paint(
      'dim',
      `(${task ? `${seconds(performance.now() - task.startedAt)}, ` : ''}${this.finished}/${this.total})`,
    );
  }

  stop(): void {
    clearInterval(this.timer);
    this.redraw?.clear();
  }

  private tick(): void {
    const lines = [...this.tasks.values()].map(({ title, startedAt, waitingFor }) =>
      plain(
        `… ${title}  ${Math.floor((performance.now() - startedAt) / 1000)} s${waitingFor ? `  waiting for ${waitingFor}` : ''}`,
      ),
    );
    if (this.redraw) {
      const status = this.status?.() ?? `${this.finished} of ${this.total} scenarios done`;
      this.redraw(
        [...lines.map((line) => paint('dim', line.slice(0, (process.stdout.columns || 80) - 1))), status].join('\n'),
      );
    } else if (lines.length > 0 && performance.now() - this.printedAt > quietMs) {
      this.print(this.status?.() ?? lines.join('\n'));
    }
  }
}
