// Regular expressions that users write. One that backtracks holds the whole process, signal handlers included.
import { createContext, Script } from 'node:vm';
import { SetupError } from './setup-error.js';

const limitMs = 1000;
const context = createContext({});
const call = new Script('work()');

export const backtrackingRemedy = 'Remove a repeat inside a repeat: write [\\w ]+ for (\\w+ ?)+';

/** Undefined when it takes too long. Only a script's time limit can interrupt a match. */
function withinLimit<T>(work: () => T): { result: T } | undefined {
  context.work = work;
  // A process that was stopped, or starved of CPU, has not had its time.
  for (const start = process.cpuUsage(); process.cpuUsage(start).user < (limitMs / 2) * 1000;) {
    try {
      return { result: call.runInContext(context, { timeout: limitMs }) as T };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
  return undefined;
}

/** As `RegExp.exec`, but it throws where that would not return. */
export function matchPattern(source: string, text: string, flags = ''): RegExpExecArray | null {
  const ended = withinLimit(() => new RegExp(source, flags).exec(text));
  if (ended) return ended.result;
  throw new SetupError(`the expression ${source.slice(0, 200)} backtracks without end. ${backtrackingRemedy}.`);
}

const samples: Record<string, string> = { w: 'a', S: 'a', D: 'a', d: '1', s: ' ', W: ' ', b: '' };

/** Text that a piece of an expression is likely to match. */
const sampleOf = (piece: string): string =>
  piece.replace(
    /\\(.)|\[\^?(\\?.)[^[\]]*\]|\(\?:|\|[^()]*|\{[\d,]+\}|[\^$()*+?]/g,
    (_, escaped?: string, first?: string) =>
      escaped === undefined ? sampleOf(first ?? '') : (samples[escaped] ?? escaped),
  );

/**
 * Tries an expression whose texts come only in the middle of a run: it leads up to each repeated group, repeats what the
 * group may take, and then spoils the match. It never blames a sound expression, and `matchPattern` stops one it misses.
 */
export function backtracks(source: string): boolean {
  if (!/\)[*+{]/.test(source)) return false;
  const pattern = new RegExp(source);
  const tryGroups = (): void => {
    for (const { index } of [...source.matchAll(/\(/g)].slice(0, 50)) {
      const lead = sampleOf(source.slice(0, index));
      const [inside = ''] = source.slice(index).split(')', 1);
      const sample = sampleOf(inside);
      for (const unit of [sample, sample.charAt(0), 'a', '1', ' ', '-', 'a '])
        pattern.test(`${lead}${unit.repeat(40)}\n\0`);
    }
  };
  return !withinLimit(tryGroups);
}
