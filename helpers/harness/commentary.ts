// A scenario's events and its logs as one stream, while it plays.
import { isQuiet, narrate } from '../history/narrate.js';
import type { HistoryWriter } from '../history/writer.js';

/** An event, which has a time, or a line of the log that `source` names. */
export interface StreamLine {
  ms?: number;
  source: string;
  text: string;
}

const shortestPauseMs = 100;

export class Commentary {
  /** By the number of events that came before them. */
  private readonly logLines = new Map<number, StreamLine[]>();
  private told = 0;
  private seen = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly writer: HistoryWriter,
    private readonly tell: (lines: StreamLine[]) => void,
  ) {
    this.schedule(shortestPauseMs);
  }

  log(source: string, text: string): void {
    const { length } = this.writer.events;
    const lines = this.logLines.get(length) ?? [];
    lines.push({ source, text });
    this.logLines.set(length, lines);
  }

  /** Tells all that is left. */
  end(): void {
    clearTimeout(this.timer);
    this.tellUpTo(this.writer.events.length);
  }

  private schedule(pauseMs: number): void {
    this.timer = setTimeout(() => {
      const startedAt = performance.now();
      // One round late, since the request that names the author of a change may come after it.
      this.tellUpTo(this.seen);
      this.seen = this.writer.events.length;
      this.schedule(Math.max(shortestPauseMs, (performance.now() - startedAt) * 20));
    }, pauseMs).unref();
  }

  private tellUpTo(count: number): void {
    const { events } = this.writer;
    const history = count > this.told ? this.writer.asIfSynced() : undefined;
    const logsAt = (position: number): StreamLine[] => this.logLines.get(position)?.splice(0) ?? [];
    const lines = events.slice(this.told, count).flatMap((event) => {
      const told = history && !isQuiet(history, event) ? narrate(history, event) : undefined;
      return [...logsAt(event.seq), ...(told ? [{ ms: event.ms, source: told.actor, text: told.text }] : [])];
    });
    this.told = count;
    const all = [...lines, ...logsAt(count)];
    if (all.length > 0) this.tell(all);
  }
}
