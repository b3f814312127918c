import type { Mark } from '../model.js';

export const keyHelp = '← → along a lane, ↑ ↓ between lanes, n p next and previous event, e evidence, l log';

function inNearestLane(marks: Mark[], current: Mark, direction: 1 | -1): Mark | undefined {
  const distance = ({ lane }: Mark): number => (lane - current.lane) * direction;
  const apart = ({ seq }: Mark): number => Math.abs(seq - current.seq);
  return marks.filter((mark) => distance(mark) > 0).sort((a, b) => distance(a) - distance(b) || apart(a) - apart(b))[0];
}

/** Where a key leads. Undefined for a key that has no meaning here. */
export function markAfter(key: string, marks: Mark[], current: Mark, evidence: ReadonlySet<number>): Mark | undefined {
  const lane = marks.filter((mark) => mark.lane === current.lane);
  const proof = marks.filter(({ seq }) => evidence.has(seq));
  const next = (among: Mark[]): Mark | undefined => among.find(({ seq }) => seq > current.seq);
  const previous = (among: Mark[]): Mark | undefined => among.findLast(({ seq }) => seq < current.seq);
  const moves: Record<string, () => Mark | undefined> = {
    ArrowRight: () => next(lane),
    ArrowLeft: () => previous(lane),
    ArrowDown: () => inNearestLane(marks, current, 1),
    ArrowUp: () => inNearestLane(marks, current, -1),
    Home: () => lane[0],
    End: () => lane.at(-1),
    n: () => next(marks),
    p: () => previous(marks),
    e: () => next(proof) ?? proof[0],
  };
  const move = moves[key];
  return move && (move() ?? current);
}
