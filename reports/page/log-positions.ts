// Where in its log a process was at each event.
import type { History } from '../../helpers/history/history.js';
import type { Log } from '../logs.js';
import type { PageLog } from './model.js';

type Positions = PageLog['positions'];

// A time that is further from the scenario than this is in another zone, or is not that of the line.
const slackMs = 60_000;

/** RFC 3339, or klog's, which has no year. */
function timeOf(line: string, year: string): number {
  const [, month, day, time] = /^[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d{3})/.exec(line) ?? [];
  if (time) return Date.parse(`${year}-${month}-${day}T${time}Z`);
  const [, date, clock, zone = 'Z'] =
    /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:[.,]\d+)?)(Z|[+-]\d\d:\d\d)?/.exec(line.slice(0, 200)) ?? [];
  return Date.parse(`${date}T${clock?.replace(',', '.')}${zone}`);
}

/** For a history that does not say how long its logs were: an older one, or one of a live cluster. */
function byTimestamps({ header, events, durationMs }: History, { text }: Log): Positions {
  const start = Date.parse(header.startedAt);
  const stamped = text
    .split('\n')
    .map((line, index) => ({ index, ms: timeOf(line, header.startedAt.slice(0, 4)) - start }))
    .filter(({ ms }) => ms > -slackMs && ms < durationMs + slackMs);
  const positions: Positions = stamped.length > 0 ? [[0, 0]] : [];
  let passed = 0;
  for (const { seq, ms } of events) {
    const before = passed;
    while ((stamped[passed]?.ms ?? Infinity) <= ms) passed += 1;
    if (passed > before) positions.push([seq, (stamped[passed - 1]?.index ?? 0) + 1]);
  }
  return positions;
}

/** A number of lines of the file, as a number of lines of its excerpt. */
function inExcerpt({ gap }: Log, lines: number): number {
  return !gap || lines < gap.line ? lines : Math.max(gap.line, lines - gap.shift);
}

export function withPositions(history: History, log: Log): PageLog {
  const recorded = history.events.flatMap(({ seq, logged }): Positions => {
    const lines = logged?.[log.name];
    return typeof lines === 'number' ? [[seq, inExcerpt(log, lines)]] : [];
  });
  return { ...log, positions: recorded.length > 0 ? [[0, 0], ...recorded] : byTimestamps(history, log) };
}
