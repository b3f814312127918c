import type { HistoryWriter } from '../history/writer.js';

/** What a wait needs to know of faults: it is the target's fault only if nothing hindered the target. */
export interface Hindrances {
  /** Returns the function that ends it. */
  hinder(description: string): () => void;
  /** The target was just set back, so its time starts again. */
  restartClock(): void;
}

export interface FaultContext {
  history: HistoryWriter;
  waits: Hindrances;
}

/** The life of any fault or hold, as the history and the waits see it. */
export class Fault {
  readonly id: number;
  readonly ended: Promise<void>;
  fired = 0;
  over = false;
  private announceEnd?: () => void;
  private stopHindering?: () => void;

  constructor(
    private readonly context: FaultContext,
    readonly description: string,
    private readonly traits: { optional: boolean; lasting: boolean; onWatch?: boolean },
  ) {
    this.id = context.history.events.length;
    this.ended = new Promise((resolve) => (this.announceEnd = resolve));
    this.record('armed');
  }

  fire(): void {
    this.fired += 1;
    if (this.fired === 1) this.record('fired');
    if (this.traits.lasting) this.stopHindering ??= this.context.waits.hinder(this.description);
    else this.context.waits.restartClock();
  }

  end(): void {
    if (this.over) return;
    this.over = true;
    this.record('ended');
    this.stopHindering?.();
    this.announceEnd?.();
  }

  private record(phase: 'armed' | 'fired' | 'ended'): void {
    const { id, description } = this;
    const { optional, onWatch } = this.traits;
    this.context.history.record({ type: 'fault', id, phase, description, optional, onWatch });
  }
}
