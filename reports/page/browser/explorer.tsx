// A scenario's whole time line, with the detail of the selected event beside it. All its state is in the address.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Address, Mark, Timeline } from '../model.js';
import { Chart, laneTitle } from './chart.js';
import { keyHelp, markAfter } from './keys.js';
import { Legend } from './legend.js';
import { LogDialog } from './log-dialog.js';
import { EventPanel } from './panels.js';

const mostLanes = 300;
const zooms = { least: 1 / 8, most: 32 };

/** Back undoes a `step`. An `adjustment` and the `repeat` of a key that is held down only amend the last one. */
export type Move = 'step' | 'adjustment' | 'repeat';

interface ExplorerProps {
  timeline: Timeline;
  address: Address;
  /** Differs each time that a link, Back or Forward leads here. */
  arrival: number;
  go: (address: Address, move: Move) => void;
}

function matchingLanes({ lanes }: Timeline, filter: string): number[] {
  const wanted = filter.trim().toLowerCase();
  return lanes.flatMap((lane, position) => (laneTitle(lane).toLowerCase().includes(wanted) ? [position] : []));
}

/** What the address names and the scenario lacks. */
function missing({ marks, failures, logs }: Timeline, { seq, failure, log }: Address): string[] {
  return [
    seq !== undefined && !marks.some((mark) => mark.seq === seq) && `event ${seq}`,
    failure !== undefined && !failures[failure] && `finding ${failure}`,
    log !== undefined && !logs.some(({ name }) => name === log) && `log ${log}`,
  ].filter((what) => what !== false);
}

function centre(button: HTMLElement): void {
  const chart = button.closest('.chart');
  const names = chart?.querySelector('.name');
  if (!chart || !names) return;
  const [own, around] = [button.getBoundingClientRect(), chart.getBoundingClientRect()];
  chart.scrollBy(own.x - around.x - (around.width + names.clientWidth) / 2, own.y - around.y - around.height / 2);
}

export function Explorer({ timeline, address, arrival, go }: ExplorerProps): JSX.Element {
  const { lanes, failures, logs } = timeline;
  const { seq, filter = '', everything = false } = address;
  const zoom = Math.min(zooms.most, Math.max(zooms.least, address.zoom ?? 1));
  const frame = useRef<HTMLDivElement>(null);
  const [lastArrival, picked] = [useRef(-1), useRef(false)];

  const failure = failures[address.failure ?? 0];
  const evidence = useMemo(() => new Set(failure?.evidence.map((line) => line.seq)), [failure]);
  const named = useMemo(() => timeline.marks.find((mark) => mark.seq === seq), [timeline, seq]);
  const matching = useMemo(() => matchingLanes(timeline, filter), [timeline, filter]);
  // Faults and evidence are never left out.
  const chosen = useMemo(() => {
    const kept = timeline.marks.filter((mark) => evidence.has(mark.seq) || lanes[mark.lane]?.kind === 'fault');
    return new Set([...kept.map(({ lane }) => lane), ...matching.slice(0, mostLanes)]);
  }, [timeline, evidence, matching]);
  const isUsual = (mark: Mark): boolean => everything || !mark.quiet || evidence.has(mark.seq);
  // Nor is the event that the address names.
  const extra = named && !(chosen.has(named.lane) && isUsual(named)) ? named : undefined;
  const marks = useMemo(
    () =>
      timeline.marks.filter(
        (mark) => mark === extra || ((chosen.has(mark.lane) || mark.lane === extra?.lane) && isUsual(mark)),
      ),
    [timeline, chosen, everything, evidence, extra],
  );
  const first = marks.findLast((mark) => evidence.has(mark.seq)) ?? marks[0];
  const selected = seq === undefined ? first : named;
  const leftOut = matching.filter((position) => !chosen.has(position) && position !== extra?.lane).length;
  const log = logs.find(({ name }) => name === address.log);
  const ownLogs = logs
    .map(({ name }) => name)
    .filter((name) => name === selected?.log || selected?.otherLogs?.includes(name));

  // The selected mark is the chart's one tab stop.
  useLayoutEffect(() => {
    const hasArrived = lastArrival.current !== arrival && seq !== undefined;
    const takesFocus = hasArrived || picked.current;
    [lastArrival.current, picked.current] = [arrival, false];
    const button = frame.current?.querySelector<HTMLElement>(`[data-seq="${(selected ?? first)?.seq}"]`);
    if (hasArrived) frame.current?.parentElement?.scrollIntoView();
    if (!button) return;
    button.tabIndex = 0;
    button.ariaCurrent = selected ? 'true' : null;
    if (takesFocus && !hasArrived) button.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    else centre(button);
    if (takesFocus && selected) {
      button.focus({ preventScroll: true });
      frame.current?.scrollIntoView({ block: 'nearest' });
    }
    return () => {
      button.tabIndex = -1;
      button.ariaCurrent = null;
    };
  }, [selected, marks, zoom, arrival, log]);

  const adjust = (change: Partial<Address>): void => go({ ...address, ...change }, 'adjustment');
  const pick = (next: number, move: Move = 'step'): void => {
    picked.current = true;
    go({ ...address, seq: next }, move);
  };
  const openLog = (name: string | undefined): void => go({ ...address, seq: selected?.seq, log: name }, 'step');
  const onKey = (event: KeyboardEvent): void => {
    const current = selected ?? first;
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const mark = markAfter(event.key, marks, current, evidence);
    if (mark) pick(mark.seq, event.repeat ? 'repeat' : 'step');
    else if (event.key === 'l' && ownLogs.length > 0) openLog(ownLogs[0]);
    else return;
    event.preventDefault();
  };

  return (
    <>
      {missing(timeline, address).map((what) => (
        <p class="notice" role="alert">
          This scenario has no {what}. The link may be from another run.
        </p>
      ))}
      <div class="tools">
        {failures.length > 1 && (
          <label>
            Evidence of{' '}
            <select
              value={address.failure ?? 0}
              onChange={({ currentTarget }) =>
                go({ ...address, failure: currentTarget.selectedIndex, seq: undefined }, 'step')
              }
            >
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
          value={filter}
          onInput={({ currentTarget }) => adjust({ filter: currentTarget.value })}
        />
        <button onClick={() => adjust({ zoom: Math.min(zooms.most, zoom * 2) })}>Zoom in</button>
        <button onClick={() => adjust({ zoom: Math.max(zooms.least, zoom / 2) })}>Zoom out</button>
        <label>
          <input
            type="checkbox"
            checked={everything}
            onChange={({ currentTarget }) => adjust({ everything: currentTarget.checked })}
          />{' '}
          Reads and all requests
        </label>
        {logs.map(({ name }) => (
          <button onClick={() => openLog(name)}>{name}</button>
        ))}
      </div>
      <p role="status" class="status">
        {matching.length === 0 && `No lane matches “${filter.trim()}”.`}
        {leftOut > 0 && `${leftOut} more lanes are not drawn. Filter to find them.`}
      </p>
      <div class="frame" ref={frame}>
        <div role="application" aria-label={`Time line. ${keyHelp}`} onKeyDown={onKey}>
          <Chart lanes={lanes} marks={marks} failure={failure} selected={selected} zoom={zoom} onPick={pick} />
        </div>
        {selected && (
          <EventPanel
            mark={selected}
            startedAt={timeline.startedAt}
            note={failure?.evidence.find((line) => line.seq === selected.seq)?.note}
            logs={ownLogs}
            onLog={openLog}
          />
        )}
      </div>
      <Legend lanes={lanes} marks={marks} />
      <small>Keys: {keyHelp}</small>
      {log && (
        <LogDialog
          key={log.name}
          log={log}
          mark={selected}
          startedAt={timeline.startedAt}
          onClose={() => {
            picked.current = true;
            go({ ...address, log: undefined }, 'step');
          }}
        />
      )}
    </>
  );
}
