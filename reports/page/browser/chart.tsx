import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { clock, type Failure, type Lane, type Mark, type Span } from '../model.js';
import { type Axis, axisFor } from './axis.js';

const mostRoomyLanes = 32;
const pixelsPerTick = 70;
const kindNames: Record<string, string> = { MachineConfigPool: 'pool', Node: '', scenario: '', fault: '', role: '' };

interface ChartProps {
  lanes: Lane[];
  /** Only their lanes are drawn. */
  marks: Mark[];
  failure?: Failure;
  /** Lanes to draw even without a mark. */
  alsoLanes?: number[];
  selected?: Mark;
  zoom?: number;
  onPick: (seq: number) => void;
}

export const laneTitle = ({ kind, name }: Lane): string => `${kindNames[kind] ?? kind} ${name}`.trim();

/** Without the namespace, which would push the name out of sight. */
const shortTitle = (lane: Lane): string => laneTitle({ ...lane, name: lane.name.replace(/^[\w.-]+\//, '') });

function Bar({ span, axis, kind }: { span: Span; axis: Axis; kind: string }): JSX.Element | null {
  const [left, right] = [axis.at(span.from), span.to === undefined ? 100 : axis.at(span.to)];
  if (right <= left) return null;
  return (
    <div class={kind} style={{ left: `${left}%`, width: `${right - left}%` }} title={span.label}>
      {kind !== 'cordon' && span.label}
    </div>
  );
}

export function Chart({ lanes, marks, failure, alsoLanes, selected, zoom = 1, onPick }: ChartProps): JSX.Element {
  const numbers = useMemo(() => new Map(failure?.evidence.map(({ seq }, index) => [seq, index + 1])), [failure]);
  const axis = useMemo(() => axisFor(marks, numbers), [marks, numbers]);
  // Thousands of marks are not drawn again for each step of the selection.
  const rows = useMemo(() => {
    const byLane = new Map<number, Mark[]>(alsoLanes?.map((lane) => [lane, []]));
    for (const mark of marks) {
      const own = byLane.get(mark.lane);
      if (own) own.push(mark);
      else byLane.set(mark.lane, [mark]);
    }
    return lanes.flatMap((lane, position) => {
      const own = byLane.get(position);
      if (!own) return [];
      return (
        <div key={position} class={`lane of-${lane.kind} ${own.some(({ seq }) => numbers.has(seq)) ? 'involved' : ''}`}>
          <div class="name" title={laneTitle(lane)}>
            {shortTitle(lane)}
          </div>
          <div class="track">
            {lane.states.map((span) => (
              <Bar span={span} axis={axis} kind={`state tone-${span.tone}`} />
            ))}
            {lane.cordons.map((span) => (
              <Bar span={span} axis={axis} kind="cordon" />
            ))}
            {own.map(({ seq, ms, shape, actor, text }) => (
              <button
                key={seq}
                class={`mark ${numbers.has(seq) ? 'proof' : `shape-${shape}`}`}
                style={{ left: `${axis.at(seq)}%` }}
                tabindex={-1}
                data-seq={seq}
                title={`${clock(ms)}  ${actor}  ${text}`}
              >
                {numbers.get(seq)}
              </button>
            ))}
          </div>
        </div>
      );
    });
  }, [lanes, marks, alsoLanes, axis, numbers]);

  const pick = ({ target }: MouseEvent): void => {
    if (target instanceof HTMLElement && target.dataset.seq) onPick(Number(target.dataset.seq));
  };
  return (
    <div class={`chart ${rows.length > mostRoomyLanes ? 'dense' : ''}`} tabindex={-1} onClick={pick}>
      <div class="sheet" style={{ width: `max(100%, ${zoom} * max(100%, var(--names) + ${axis.width}px))` }}>
        <div class="lane axis">
          <div class="name">idle time is shortened</div>
          <div class="track">
            {axis.ticks((axis.width * zoom) / pixelsPerTick).map(({ seq, ms }) => (
              <span style={{ left: `${axis.at(seq)}%` }}>{clock(ms)}</span>
            ))}
          </div>
        </div>
        {rows}
        <div class="overlay">{selected && <div class="now" style={{ left: `${axis.at(selected.seq)}%` }} />}</div>
      </div>
    </div>
  );
}
