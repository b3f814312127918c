import { setTimeout as sleep } from 'node:timers/promises';
import type { Hindrances } from '../faults/fault.js';
import type { HistoryEvent } from '../history/events.js';
import { seconds } from '../history/narrate.js';
import type { HistoryWriter } from '../history/writer.js';
import { TargetClock } from './target-clock.js';

/** `true` when the awaited state has come. Otherwise the state as it is: each new one counts as progress, as does new work on a host. */
export type Probe = () => true | string;

export interface WaitContext {
  history: HistoryWriter;
  /** Brings the history up to date, and returns the version that it reached. */
  sync(): Promise<number>;
  stop(reason: string): void;
  stopped: AbortSignal;
  announce(goal: string): void;
}

interface Look {
  rv: number;
  tookMs: number;
}

// After the first expiry the scenario goes on, since other promises may still be judged. A target that misses a
// second deadline is not coming back, and would only use up every deadline that is left.
const toleratedExpiries = 1;
export const tooBusy = 'the machine is too busy';
const shortestSleepMs = 5;
// A timer overflows beyond this.
const longestSleepMs = 2 ** 31 - 1;
const harnessMs = 60_000;
const quietRounds = 5;
const lingerRounds = 5;
// A target that polls without a pause always waits for an answer.
const mostSettlesMadeUp = 4;
// A look at the cluster takes milliseconds. When it takes a fifth of `timing.progress`, no target could be in time.
const slowLooksPerWaitCap = 150;

const isChange = ({ type }: HistoryEvent): boolean => type === 'object' || type === 'facts';

/** What tells a piece of work on a host from the last. A read's arguments may differ each time that it polls. */
function hostWork(event: HistoryEvent): string | undefined {
  // A boot is not among them: a target that replaces machines without end would never run out of time.
  if (event.type !== 'host' || (event.what !== 'command' && event.what !== 'files')) return undefined;
  return `${event.node} ${event.effect === 'read' ? event.detail.split(' ', 2).join(' ') : event.detail}`;
}

/** Every wait of a scenario. They follow changes, and their limits count only the time that the target had. */
export class Waits implements Hindrances {
  readonly clock = new TargetClock();
  /** While set, a target that has let one wait expire is not waited for again. */
  skipsAfterExpiry = false;
  /** Unset under a debugger: what is owed is then awaited for as long as it takes. */
  hasDeadlines = true;
  /** How long the target has waited for the API server so far, where that is known. */
  answerTime: { readonly ms: number } = { ms: 0 };
  private readonly hindrances = new Set<{ description: string }>();
  private readonly sleepers = new Set<() => void>();
  private clockRestartedAt = 0;
  private expiries = 0;

  constructor(private readonly context: WaitContext) {
    context.stopped.addEventListener('abort', () => this.wake());
  }

  /** Something changed that a probe may be looking at. */
  wake(): void {
    for (const wake of this.sleepers) wake();
  }

  restartClock(): void {
    this.clockRestartedAt = this.clock.now();
    this.wake();
  }

  hinder(description: string): () => void {
    const hindrance = { description };
    this.hindrances.add(hindrance);
    this.wake();
    return () => {
      if (this.hindrances.delete(hindrance)) this.restartClock();
    };
  }

  /** Waits for something that the target owes. False when the wait expired, which the history then shows. */
  async until(goal: string, probe: Probe): Promise<boolean> {
    const { history, stopped } = this.context;
    const { timing, limits } = history.header;
    const startedAt = this.clock.now();
    const seen = new Set<string>();
    const isNew = (sign: string | undefined): boolean => sign !== undefined && !seen.has(sign) && !!seen.add(sign);
    let read = history.events.length;
    let progressAt = startedAt;
    for (let look: Look | undefined; ;) {
      stopped.throwIfAborted();
      const [probedAt, probeStart] = [this.clock.now(), performance.now()];
      const state = probe();
      if (state === true) return true;
      if (this.skipsAfterExpiry && this.expiries > 0) return false;
      for (; read < history.events.length; read++)
        if (isNew(hostWork(history.events[read] as HistoryEvent))) progressAt = probedAt;
      if (isNew(state)) {
        progressAt = probedAt;
        this.context.announce(`${goal} (${state})`);
      }
      const deadline = Math.min(
        Math.max(progressAt, this.clockRestartedAt) + timing.progressMs,
        startedAt + limits.waitCapMs,
      );
      if (probedAt < deadline || !this.hasDeadlines) {
        look = undefined;
        await this.nextChange(this.hasDeadlines ? deadline : Infinity, performance.now() - probeStart);
      } else if (!look) {
        // One more look, at a view that is known to be current. It also shows that the API server answers.
        look = await this.look();
      } else {
        await this.expire(goal, state, look, probedAt - startedAt);
        return false;
      }
    }
  }

  /** Waits for something that the cluster or the harness's own actors owe. If they do not deliver, the scenario is void. */
  async forHarness(goal: string, probe: Probe): Promise<void> {
    const { settleMs, progressMs } = this.context.history.header.timing;
    this.context.announce(goal);
    const limitMs = this.hasDeadlines ? Math.max(harnessMs, progressMs) + 2 * settleMs : Infinity;
    await this.upTo(limitMs, () => probe() === true);
    const state = probe();
    if (state !== true) throw new Error(`the cluster did not bring about ${goal} (${state})`);
  }

  /** Gives the target time, `timing.settle` by default, to do something that it does not owe. */
  allow(condition: () => boolean, limit: 'settle' | 'progress' = 'settle'): Promise<void> {
    return this.upTo(this.context.history.header.timing[`${limit}Ms`], condition);
  }

  /**
   * Lets the target do all that it will: until `timing.settle` has passed with no change and no request of its own.
   * Unlike `settle`, it does not claim that the scenario stood still meanwhile.
   */
  async linger(): Promise<void> {
    const { events, header } = this.context.history;
    const { settleMs, progressMs } = header.timing;
    // A target that polls is never quiet, and a wait beside this one must not expire.
    const deadline = this.clock.now() + Math.min(lingerRounds * settleMs, progressMs / 2);
    for (let limitMs = settleMs; limitMs > 0;) {
      const start = events.length;
      await this.upTo(limitMs, () => false);
      const busy = events.slice(start).some((event) => isChange(event) || (event.type === 'request' && !event.harness));
      limitMs = busy ? Math.min(settleMs, deadline - this.clock.now()) : 0;
    }
  }

  /** Settles until a whole `timing.settle` has passed in which no object changed. */
  async untilQuiet(): Promise<void> {
    const { events } = this.context.history;
    for (let round = 0, quiet = false; !quiet && round < quietRounds; round++) {
      const start = events.length;
      await this.settle();
      quiet = !events.slice(start).some(isChange);
    }
  }

  private async upTo(limitMs: number, condition: () => boolean): Promise<void> {
    const deadline = this.clock.now() + limitMs;
    while (!condition() && this.clock.now() < deadline) {
      this.context.stopped.throwIfAborted();
      await this.nextChange(deadline, 0);
    }
  }

  /** Stands still for `timing.settle`, after which "nothing happened" means something. */
  async settle(): Promise<void> {
    const { history, stopped } = this.context;
    this.context.announce('the target to settle');
    const since = await this.context.sync();
    const { settleMs } = history.header.timing;
    const [end, waitedBefore] = [this.clock.now() + settleMs, this.answerTime.ms];
    // On a busy machine a target spends most of its time waiting for answers, and that time is not its own.
    const waited = (): number => Math.min(this.answerTime.ms - waitedBefore, mostSettlesMadeUp * settleMs);
    let rv: number;
    let madeUp: number;
    // A stall that began just now shows only once the cluster has been asked.
    do {
      do {
        madeUp = waited();
        await sleep(this.timeUntil(end + madeUp), undefined, { signal: stopped });
      } while (waited() - madeUp > shortestSleepMs);
      rv = await this.context.sync();
    } while (this.clock.now() < end + madeUp);
    history.record({ type: 'settled', since, rv });
  }

  /** The least real time that it can take. A clock that stands still is not asked in a tight loop. */
  private timeUntil(deadline: number): number {
    return Math.min(longestSleepMs, Math.max(shortestSleepMs, Math.ceil(deadline - this.clock.now())));
  }

  private async look(): Promise<Look> {
    const startedAt = performance.now();
    const rv = await this.context.sync();
    return { rv, tookMs: performance.now() - startedAt };
  }

  private async expire(goal: string, state: string, { rv, tookMs }: Look, waitedMs: number): Promise<void> {
    const held = [...this.hindrances].map(({ description }) => description);
    const slowMs = this.context.history.header.limits.waitCapMs / slowLooksPerWaitCap;
    const slow = tookMs > slowMs && (await this.look()).tookMs > slowMs;
    const busy = slow ? `${tooBusy} (a look at the cluster took ${seconds(tookMs)})` : undefined;
    if (busy) held.push(busy);
    this.context.history.record({ type: 'expiry', rv, goal, state, waitedMs: Math.round(waitedMs), held, busy });
    await this.context.sync();
    this.expiries += 1;
    if (this.expiries > toleratedExpiries) this.context.stop(`the target made no progress towards ${goal}`);
  }

  private async nextChange(deadline: number, probeMs: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, this.timeUntil(deadline));
      this.sleepers.add(wake);
    });
    // Over thousands of nodes a probe is slow, so it gets a tenth of the time at most.
    if (probeMs > 0.2) await sleep(probeMs * 10);
  }
}
