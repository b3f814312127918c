/** Work that is under way, for those who must wait until it is over. */
export class InFlight {
  private readonly pending = new Set<Promise<unknown>>();

  track<T>(work: Promise<T>): Promise<T> {
    const forget = (): boolean => this.pending.delete(work);
    this.pending.add(work);
    work.then(forget, forget);
    return work;
  }

  /** Waits for what is under way now, not for what starts later. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.pending);
  }
}
