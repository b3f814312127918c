// A scenario's whole time line, with the detail of the selected event beside it.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Address, Timeline } from '../model.js';
import { Chart, laneTitle } from './chart.js';
import { keyHelp, markAfter } from './keys.js';
import { Legend } from './legend.js';
import { EventPanel, LogDialog } from './panels.js';

const mostLanes = 300;
const mostZoom = 32;

/** The lanes to draw, and how many more match. Those with evidence are never left out. */
function chooseLanes({ lanes, marks }: Timeline, filter: string, evidence: ReadonlySet<number>): [Set<number>, number] {
  const involved = marks.filter(({ seq }) => evidence.has(seq)).map(({ lane }) => lane);
  const matching = lanes.flatMap((lane, position) =>
    lane.kind === 'fault' || laneTitle(lane).toLowerCase().includes(filter.trim().toLowerCase()) ? [position] : [],
  );
  const chosen = new Set([...involved, ...matching.slice(0, mostLanes)]);
  return [chosen, matching.filter((position) => !chosen.has(position)).length];
}

export function Explorer({ timeline, address }: { timeline: Timeline; address: Address }): JSX.Element {
  const { lanes, failures, logs } = timeline;
  const [failureIndex, setFailureIndex] = useState(address.failure ?? 0);
  const [seq, setSeq] = useState(address.seq);
  const [zoom, setZoom] = useState(1);
  const [everything, setEverything] = useState(false);
  const [filter, setFilter] = useState('');
  const [logName, setLogName] = useState<string>();
  const frame = useRef<HTMLDivElement>(null);
  const takesFocus = useRef(address.seq !== undefined);

  const failure = failures[failureIndex];
  const evidence = useMemo(() => new Set(failure?.evidence.map((line) => line.seq)), [failure]);
  const [chosen, leftOut] = useMemo(() => chooseLanes(timeline, filter, evidence), [timeline, filter, evidence]);
  const marks = useMemo(
    () =>
      timeline.marks.filter((mark) => chosen.has(mark.lane) && (everything || !mark.quiet || evidence.has(mark.seq))),
    [timeline, chosen, everything, evidence],
  );
  const selected =
    marks.find((mark) => mark.seq === seq) ?? marks.findLast((mark) => evidence.has(mark.seq)) ?? marks[0];
  const log = logs.find(({ name }) => name === logName);
  const openLog = logs.some(({ name }) => name === selected?.log) ? () => setLogName(selected?.log) : undefined;

  // The selected mark is the chart's one tab stop.
  useLayoutEffect(() => {
    const button = frame.current?.querySelector<HTMLElement>(`[data-seq="${selected?.seq}"]`);
    if (!button) return;
    button.tabIndex = 0;
    button.ariaCurrent = 'true';
    if (takesFocus.current) button.focus();
    else button.scrollIntoView({ block: 'nearest', inline: 'center' });
    takesFocus.current = false;
    return () => {
      button.tabIndex = -1;
      button.ariaCurrent = null;
    };
  }, [selected, marks, zoom]);

  const pick = (picked: number): void => {
    takesFocus.current = picked !== selected?.seq;
    setSeq(picked);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (!selected || event.ctrlKey || event.metaKey || event.altKey) return;
    const mark = markAfter(event.key, marks, selected, evidence);
    if (mark) pick(mark.seq);
    else if (event.key === 'l') openLog?.();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div class="tools">
        {failures.length > 1 && (
          <label>
            Evidence of{' '}
            <select value={failureIndex} onChange={({ currentTarget }) => setFailureIndex(currentTarget.selectedIndex)}>
              {failures.map(({ requirement }, index) => (
                <option value={index}>{requirement}</option>
              ))}
            </select>
          </label>
        )}
        <input
          type="search"
          placeholder="Filter lanes"
          aria-label="Filter lanes"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <button onClick={() => setZoom(Math.min(mostZoom, zoom * 2))}>Zoom in</button>
        <button onClick={() => setZoom(Math.max(1, zoom / 2))}>Zoom out</button>
        <label>
          <input type="checkbox" onChange={({ currentTarget }) => setEverything(currentTarget.checked)} /> Reads and all
          requests
        </label>
        {logs.map(({ name }) => (
          <button onClick={() => setLogName(name)}>{name}</button>
        ))}
      </div>
      {leftOut > 0 && <p>{leftOut} more lanes are not drawn. Filter to find them.</p>}
      <div class="frame">
        <div ref={frame} role="application" aria-label={`Time line. ${keyHelp}`} onKeyDown={onKey}>
          <Chart lanes={lanes} marks={marks} failure={failure} selected={selected} zoom={zoom} onPick={pick} />
          <Legend lanes={lanes} marks={marks} />
          <small>Keys: {keyHelp}</small>
        </div>
        {selected && (
          <EventPanel
            mark={selected}
            note={failure?.evidence.find((line) => line.seq === selected.seq)?.note}
            onLog={openLog}
          />
        )}
      </div>
      {log && <LogDialog log={log} onClose={() => setLogName(undefined)} />}
    </>
  );
}
