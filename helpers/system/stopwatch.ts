/** Runs while any of its work is under way. */
export class Stopwatch {
  private underWay = 0;
  private startedAt = 0;
  private earlierMs = 0;

  get ms(): number {
    return this.earlierMs + (this.underWay > 0 ? performance.now() - this.startedAt : 0);
  }

  async during<T>(work: Promise<T>): Promise<T> {
    if (this.underWay++ === 0) this.startedAt = performance.now();
    try {
      return await work;
    } finally {
      if (--this.underWay === 0) this.earlierMs += performance.now() - this.startedAt;
    }
  }
}
