// Notices when files change. It polls, since builds and editors delete and replace both files and their folders.
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../helpers/system/setup-error.js';
import { filesIn, stampOf, statsOf } from '../target-files.js';

const shortestPauseMs = 50;
// What an editor keeps beside a file, and what is too large to poll.
const passedOver = /^(\.#.*|.*~|.*\.sw[a-p]|node_modules)$/;

type Stamps = Map<string, string>;

const firstDifference = (before: Stamps, after: Stamps): string | undefined =>
  [...after.keys(), ...before.keys()].find((file) => before.get(file) !== after.get(file));

export class Changes {
  /** By each path that is watched, the stamps of its files as they were last accepted. */
  private readonly watched = new Map<string, Stamps>();
  private readonly leftOut: string[];

  /** `leftOut` are folders that nlc itself writes to. */
  constructor(leftOut: string[]) {
    this.leftOut = leftOut.map((path) => resolve(path));
  }

  get paths(): string[] {
    return [...this.watched.keys()];
  }

  /** Files or folders. One that is watched already keeps its stamps, so that no change is missed. */
  watch(paths: string[]): void {
    for (const path of paths.map((one) => resolve(one))) {
      if (this.leftOut.includes(path))
        throw new SetupError(`${path} is watched, and the results go there too. Name another folder with --out.`);
      if (!this.watched.has(path)) this.watched.set(path, this.stampsOf(path));
    }
  }

  /** Resolves with a file that changed, once nothing is being written any more. Undefined if the signal comes first. */
  async next(signal: AbortSignal): Promise<string | undefined> {
    let changed: string | undefined;
    for (let pauseMs = shortestPauseMs; ;) {
      await sleep(pauseMs);
      if (signal.aborted) return undefined;
      const startedAt = performance.now();
      const latest = this.look();
      pauseMs = Math.max(shortestPauseMs, (performance.now() - startedAt) * 20);
      if (changed && !latest) return changed;
      changed ??= latest;
    }
  }

  private look(): string | undefined {
    let changed: string | undefined;
    for (const [path, before] of this.watched) {
      const after = this.stampsOf(path);
      changed ??= firstDifference(before, after);
      this.watched.set(path, after);
    }
    return changed;
  }

  private stampsOf(path: string): Stamps {
    const isLeftOut = (inner: string): boolean => this.leftOut.includes(inner) || passedOver.test(basename(inner));
    try {
      const files = statsOf(path)?.isDirectory() ? filesIn(path, isLeftOut) : [path];
      return new Map(files.map((file) => [file, stampOf(file)]));
    } catch {
      // A folder went while it was read, or may not be read.
      return new Map([[path, 'unreadable']]);
    }
  }
}
