import { setTimeout as sleep } from 'node:timers/promises';

/** An answer that is this late shows that the API server, or this process with its proxy, was not serving. */
const lateMs = 200;
// Longer than this, a stall can cost a correct target its lease.
const longStallMs = 2000;

/**
 * The time that the target has had. It stands still while the harness or the cluster does, as under Ctrl-Z, and while
 * the harness keeps the target from running. At the start of a stall it can go back by one round.
 */
export class TargetClock {
  private counted = 0;
  private roundStartedAt: number;
  private roundMs = Infinity;
  private lastRoundWasLate = false;
  private pauses = 0;
  private lastLongStall: { at: number; ms: number } | undefined;

  constructor(private readonly realNow: () => number = () => performance.now()) {
    this.roundStartedAt = realNow();
  }

  now(): number {
    const real = this.realNow() - this.roundStartedAt;
    if (this.pauses > 0) return this.counted;
    if (real <= this.roundMs + lateMs) return this.counted + real;
    // Nobody knows when in its round a stall began. A machine that is always slow must still come to an end.
    return this.counted + (this.lastRoundWasLate ? this.roundMs : 0);
  }

  /** From now on, time counts only while `ask` is answered promptly, every `roundMs`. */
  async follow(ask: () => Promise<unknown>, roundMs: number, stopped: AbortSignal): Promise<void> {
    this.endRound();
    this.roundMs = roundMs;
    while (!stopped.aborted) {
      await sleep(roundMs, undefined, { ref: false });
      // With no answer, the round goes on.
      await ask().then(
        () => this.endRound(),
        () => undefined,
      );
    }
    this.endRound();
    this.roundMs = Infinity;
  }

  /** The time of this work is not counted. */
  async without(work: () => Promise<unknown>): Promise<void> {
    this.endRound();
    this.pauses += 1;
    await work().finally(() => {
      this.endRound();
      this.pauses -= 1;
    });
  }

  /** The length of a long stall that lasts, or that ended within the last `ms` of the target's time. */
  stallWithin(ms: number): number | undefined {
    const lasting = this.realNow() - this.roundStartedAt - this.roundMs;
    if (lasting > longStallMs) return lasting;
    return this.lastLongStall && this.now() - this.lastLongStall.at <= ms ? this.lastLongStall.ms : undefined;
  }

  private endRound(): void {
    this.counted = this.now();
    const late = this.realNow() - this.roundStartedAt - this.roundMs;
    this.lastRoundWasLate = late > lateMs;
    if (late > longStallMs) this.lastLongStall = { at: this.counted, ms: late };
    this.roundStartedAt = this.realNow();
  }
}
