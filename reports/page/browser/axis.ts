// A race takes milliseconds and a wait takes minutes. So each event gets room, and idle time is shortened.
import type { Mark } from '../model.js';

const marginBefore = 2;
/** Room to read the states in which the objects end. */
const marginAfter = 8;
/** Of the whole width, so that numbered events do not cover each other. */
const evidenceShare = 0.025;
const longestStep = 5;

export interface Axis {
  /** In percent of the width. An event that is not shown is placed just after the shown one before it. */
  at(seq: number): number;
  ticks(count: number): Mark[];
}

function positionsOf(marks: Mark[], evidence: ReadonlyMap<number, unknown>): number[] {
  const steps = marks.map(({ ms }, index) => {
    const idleMs = Math.max(0, ms - (marks[index - 1]?.ms ?? ms));
    return index === 0 ? 0 : Math.min(longestStep, 1 + Math.log2(1 + idleMs / 200));
  });
  const room = steps.reduce((sum, step) => sum + step, 0) * evidenceShare;
  let total = 0;
  const sums = steps.map((step, index) => {
    const beside = index > 0 && [marks[index], marks[index - 1]].some((mark) => mark && evidence.has(mark.seq));
    return (total += beside ? Math.max(step, room) : step);
  });
  return sums.map((sum) => marginBefore + (total === 0 ? 0 : (sum / total) * (100 - marginBefore - marginAfter)));
}

export function axisFor(marks: Mark[], evidence: ReadonlyMap<number, unknown>): Axis {
  const positions = positionsOf(marks, evidence);
  const at = (seq: number): number => {
    let [low, high] = [0, marks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((marks[middle]?.seq ?? Infinity) <= seq) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return 0;
    return low === marks.length && marks[low - 1]?.seq !== seq ? 100 : (positions[low - 1] ?? 0);
  };
  const ticks = (count: number): Mark[] => {
    let next = 0;
    return marks.filter((_, index) => {
      const position = positions[index] ?? 0;
      if (position < next || position > 100 - 50 / count) return false;
      next = position + 100 / count;
      return true;
    });
  };
  return { at, ticks };
}
