import { closeSync, openSync, writeFileSync } from 'node:fs';
import { messageOf } from '../system/setup-error.js';
import type { EventDraft, Header, HistoryEvent } from './events.js';
import { History } from './history.js';
import { maxHistoryBytes, maxLineBytes } from './reader.js';
import type { Secrets } from './secrets.js';

/** Writes each event as it happens, so that a killed run leaves what it had seen. */
export class HistoryWriter {
  readonly events: HistoryEvent[] = [];
  bytes = 0;
  /** Asked before each sync, which vouches for all that came before it. A text is trouble, and takes its place. */
  objection?: () => string | undefined;
  /** The lengths of the logs that have grown since the last event. The next one takes them. */
  logged: Record<string, number> | undefined;
  private readonly startedAt = performance.now();
  private file: number | undefined;

  constructor(
    path: string,
    readonly header: Header,
    private readonly secrets: Secrets,
    /** Called once when the harness broke, with what broke. */
    private readonly onTrouble: (message: string) => void,
  ) {
    this.file = openSync(path, 'w');
    writeFileSync(this.file, `${secrets.scrub(JSON.stringify(header))}\n`);
  }

  record(draft: EventDraft): void {
    if (this.file === undefined) return;
    const objection = draft.type === 'sync' && this.objection?.();
    if (objection) return this.trouble(objection);
    const stamp = { seq: this.events.length, ms: Math.round(performance.now() - this.startedAt), logged: this.logged };
    this.logged = undefined;
    const line = `${this.secrets.scrub(JSON.stringify({ ...stamp, ...draft }))}\n`;
    const size = Buffer.byteLength(line);
    if (size > maxLineBytes) return this.trouble(`an event is larger than the limit of ${maxLineBytes} bytes`);
    if (this.bytes + size > maxHistoryBytes && draft.type !== 'trouble') {
      return this.trouble(`the history reached its limit of ${maxHistoryBytes} bytes`);
    }
    this.bytes += size;
    let trouble = draft.type === 'trouble' ? draft.message : undefined;
    try {
      writeFileSync(this.file, line);
      // Parsed back, so that a live verdict rests on exactly what a later check will read.
      this.events.push(JSON.parse(line) as HistoryEvent);
    } catch (error) {
      trouble = `the history could not be written: ${messageOf(error)}`;
      this.events.push({ ...stamp, type: 'trouble', message: trouble });
    }
    if (trouble === undefined) return;
    this.close();
    this.onTrouble(trouble);
  }

  /** The events so far, taken as complete although a watch may be behind. No verdict may rest on it. */
  asIfSynced(): History {
    return new History(this.header, [...this.events, { type: 'sync', seq: this.events.length, ms: 0, rv: Infinity }]);
  }

  /** Ends the history: nothing that follows could be trusted. */
  readonly trouble = (cause: unknown): void =>
    this.record({ type: 'trouble', message: messageOf(cause).slice(0, 4000) });

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}
