import type { JSX } from 'preact';
import type { Timeline } from '../model.js';
import { Chart } from './chart.js';
import { Legend } from './legend.js';

const marksBefore = 4;
const marksAfter = 3;

interface GlanceProps {
  timeline: Timeline;
  failure?: number;
  onPick: (seq: number) => void;
}

/** The lanes that hold a failure's evidence, from just before it to just after, under the faults of that time. */
export function Glance({ timeline: { lanes, marks, failures }, failure = 0, onPick }: GlanceProps): JSX.Element | null {
  const evidence = new Set(failures[failure]?.evidence.map(({ seq }) => seq));
  const involved = new Set(marks.filter(({ seq }) => evidence.has(seq)).map(({ lane }) => lane));
  const own = marks.filter(({ seq, lane, quiet }) => evidence.has(seq) || (involved.has(lane) && !quiet));
  const first = own.findIndex(({ seq }) => evidence.has(seq));
  const last = own.findLastIndex(({ seq }) => evidence.has(seq));
  const [from, to] = [own[Math.max(0, first - marksBefore)], own[Math.min(own.length - 1, last + marksAfter)]];
  if (!from || !to) return null;

  const faults = lanes.flatMap(({ kind, states }, position) => {
    const fired = states.find(({ tone }) => tone === 'fault');
    return kind === 'fault' && fired && fired.from <= to.seq && (fired.to ?? Infinity) >= from.seq ? [position] : [];
  });
  const picked = new Set(own);
  const shown = marks.filter(
    (mark) => mark.seq >= from.seq && mark.seq <= to.seq && (picked.has(mark) || faults.includes(mark.lane)),
  );
  return (
    <>
      <Chart lanes={lanes} marks={shown} alsoLanes={faults} failure={failures[failure]} onPick={onPick} />
      <Legend lanes={lanes} marks={shown} />
    </>
  );
}
