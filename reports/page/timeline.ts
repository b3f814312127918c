import type { HistoryEvent } from '../../helpers/history/events.js';
import { append, type History } from '../../helpers/history/history.js';
import { changedFacts, isQuiet, narrate, type Narration, shown } from '../../helpers/history/narrate.js';
import type { Finding } from '../../helpers/verdicts/finding.js';
import type { Log } from '../logs.js';
import { plain } from '../terminal/text.js';
import { Lanes } from './lanes.js';
import { withPositions } from './log-positions.js';
import type { Field, Mark, Shape, Timeline } from './model.js';

const shapes: Record<string, Shape> = {
  object: 'change',
  facts: 'change',
  request: 'request',
  refusal: 'request',
  host: 'host',
  process: 'process',
};

function shapeOf(event: HistoryEvent): Shape {
  const injected = event.type === 'fault' ? event.phase === 'fired' : 'fault' in event && event.fault;
  return injected ? 'fault' : (shapes[event.type] ?? 'other');
}

/** An event that has no wording yet still shows, by its type. */
function narration(history: History, event: HistoryEvent): Narration {
  return narrate(history, event) ?? { actor: '', text: event.type };
}

/** For a change, the facts that it changed come first, each with its earlier value. */
function fieldsOf(history: History, event: HistoryEvent): Field[] {
  const plainFields = (source: object): Field[] => Object.entries(source).map(([name, value]) => [name, shown(value)]);
  const change = history.changeFor(event);
  if (!change) return plainFields(event).filter(([name]) => !['seq', 'ms', 'logged'].includes(name));
  const { before, after, rv } = change;
  const earlier = new Map<string, unknown>(Object.entries(before ?? {}));
  const changed = (before && after ? changedFacts(before, after) : []).map(([name, value]): Field => [
    name,
    shown(value),
    shown(earlier.get(name)),
  ]);
  const others = plainFields(after ?? before ?? {}).filter(([name]) => !changed.some(([other]) => other === name));
  return [...changed, ...others, ['rv', String(rv)]];
}

/** The log of the process that acted, else of the one on the event's node, else of the first that started. */
function logFinder(history: History): (actor: string, node: string) => string[] {
  const starts = history.of('process').filter(({ what }) => what === 'started');
  const byRole = new Map<string, string[]>();
  for (const { role, detail } of new Map(starts.map((start) => [start.detail, start])).values())
    append(byRole, role, detail);
  const byNode = new Map(starts.map(({ node, role, detail }) => [node, { role, detail }]));
  return (actor, node) => {
    const [own, there] = [byRole.get(actor), byNode.get(node)];
    if (there && (!own || there.role === actor)) return [there.detail];
    if (own) return own;
    // A role that the harness plays has no log, and another's must not pass for it.
    return actor in history.header.roles ? [] : starts.slice(0, 1).map(({ detail }) => detail);
  };
}

/** Makes each mark when it is asked for: those of a long history take several times its memory. */
function lazyTimeline(
  history: History,
  failures: Finding[],
  logs: Log[],
): Omit<Timeline, 'marks'> & { marks: (() => Mark)[] } {
  const lanes = new Lanes(history);
  const placed = history.events.map((event) => ({ event, lane: lanes.add(event) }));
  const sorted = lanes.sorted();
  const positions = new Map(sorted.map((lane, position) => [lane, position]));
  const logOf = logFinder(history);
  const marks = placed.map(({ event, lane }) => (): Mark => {
    const { actor, text } = narration(history, event);
    const [log, ...others] = logOf(actor, lane.name);
    return {
      seq: event.seq,
      ms: event.ms,
      lane: positions.get(lane) ?? 0,
      shape: shapeOf(event),
      actor: plain(actor),
      text: plain(text),
      fields: fieldsOf(history, event),
      log,
      otherLogs: others.length > 0 ? others : undefined,
      quiet: isQuiet(history, event),
    };
  });
  return {
    startedAt: history.header.startedAt,
    lanes: sorted,
    marks,
    failures: failures.map(({ requirement, evidence = [] }) => ({
      requirement,
      evidence: evidence.map(({ seq, note }) => ({ seq, note })),
    })),
    logs: logs.map((log) => withPositions(history, log)),
  };
}

export function buildTimeline(history: History, failures: Finding[], logs: Log[]): Timeline {
  const { marks, ...rest } = lazyTimeline(history, failures, logs);
  return { ...rest, marks: marks.map((make) => make()) };
}

/** The same as JSON, in parts. */
export function* timelineJson(history: History, failures: Finding[], logs: Log[]): Iterable<string> {
  const { marks, ...rest } = lazyTimeline(history, failures, logs);
  yield `${JSON.stringify(rest).slice(0, -1)},"marks":[`;
  for (const [index, make] of marks.entries()) yield (index > 0 ? ',' : '') + JSON.stringify(make());
  yield ']}';
}
