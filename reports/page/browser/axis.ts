// A race takes milliseconds and a wait takes minutes. So each event gets room, and idle time is shortened.
import type { Mark } from '../model.js';

// All in pixels, on a chart that is as narrow as it gets. A wider one is stretched.
const leastWidth = 400;
const marginBefore = 14;
/** Room to read the states in which the objects end. */
const marginAfter = 40;
/** Half of what a marker takes, with its area to click. */
const radius = { evidence: 11, other: 6.5 };
const besideEvidence = 10;
const longestStep = 5;

export interface Axis {
  /** In pixels. On a track this wide no two markers of a lane touch. */
  width: number;
  /** In percent of the width. An event that is not shown is placed just after the shown one before it. */
  at(seq: number): number;
  ticks(count: number): Mark[];
}

function pixelsOf(marks: Mark[], evidence: ReadonlyMap<number, unknown>): number[] {
  const steps = marks.map(({ ms }, index) => {
    const idleMs = Math.max(0, ms - (marks[index - 1]?.ms ?? ms));
    return index === 0 ? 0 : Math.min(longestStep, 1 + Math.log2(1 + idleMs / 200));
  });
  const unit =
    leastWidth /
    Math.max(
      1,
      steps.reduce((sum, step) => sum + step, 0),
    );
  const takenUpTo = new Map<number, number>();
  let x = marginBefore;
  return marks.map(({ seq, lane }, index) => {
    const own = evidence.has(seq) ? radius.evidence : radius.other;
    const beside = index > 0 && (evidence.has(seq) || evidence.has(marks[index - 1]?.seq ?? NaN));
    const step = Math.max((steps[index] ?? 0) * unit, beside ? besideEvidence : 0);
    x = Math.max(x + step, (takenUpTo.get(lane) ?? 0) + own);
    takenUpTo.set(lane, x + own);
    return x;
  });
}

export function axisFor(marks: Mark[], evidence: ReadonlyMap<number, unknown>): Axis {
  const pixels = pixelsOf(marks, evidence);
  const width = Math.max(leastWidth, pixels.at(-1) ?? 0) + marginAfter;
  const positions = pixels.map((x) => (x / width) * 100);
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
  return { width, at, ticks };
}
