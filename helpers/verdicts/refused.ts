// The target's requests that the API server refused, in groups.
import type { EventOf, HistoryEvent } from '../history/events.js';
import { append, type History } from '../history/history.js';
import { isRoutineStatus, mostRefusals } from '../history/refusal-event.js';

export interface Refused {
  actor: string;
  /** The first of them. The others differ at most in the name of their object. */
  request: string;
  status: number;
  count: number;
  /** The history stopped counting. */
  orMore?: true;
  /** The API server's. */
  message?: string;
  /** A correct target does not meet this in its usual work. */
  suspect: boolean;
  /** Of the first. */
  seq: number;
}

interface Refusal extends Pick<Refused, 'actor' | 'request' | 'status' | 'message'> {
  event: HistoryEvent;
  key?: string;
  unknownPath?: boolean;
}

function fromRequest(event: EventOf<'request'>, status: number): Refusal {
  const { actor, verb, resource, subresource, key } = event;
  const request = [verb.toUpperCase(), [resource, subresource].filter(Boolean).join('/'), key]
    .filter(Boolean)
    .join(' ');
  return { event, actor, request, status, key };
}

/** Where a history has no `refusal` events, its requests tell of the kinds that it records. */
function refusalsIn(history: History): Refusal[] {
  const detailed = history.of('refusal');
  const requests = history.of('request').flatMap((event) => {
    const { harness, status = 0 } = event;
    return !harness && status >= 400 && (isRoutineStatus(status) || detailed.length === 0)
      ? fromRequest(event, status)
      : [];
  });
  return [...detailed.map((event) => ({ ...event, event, request: `${event.method} ${event.path}` })), ...requests];
}

/** Whether the history shows the object before and after the event, so that it cannot have been missing. */
function existence({ changes }: History): (key: string | undefined, seq: number) => boolean {
  const lives = new Map<string, { seq: number; exists: boolean }[]>();
  for (const { key, event, after } of changes) append(lives, key, { seq: event.seq, exists: after !== undefined });
  return (key = '', seq) => {
    const life = lives.get(key) ?? [];
    const next = life.findIndex((step) => step.seq > seq);
    return next < 0 ? life.at(-1)?.exists === true : life[next - 1]?.exists === true && life[next]?.exists === true;
  };
}

/** The suspect ones first, then by how often they came. */
export function refusedIn(history: History): Refused[] {
  const exists = existence(history);
  const capped = history.of('refusal').length >= mostRefusals;
  const groups = new Map<string, Refused>();
  for (const { event, actor, request, status, message, key, unknownPath } of refusalsIn(history)) {
    const suspect = status === 404 ? unknownPath === true || exists(key, event.seq) : !isRoutineStatus(status);
    const name = key?.split('/').at(-1);
    const alike = request.split(/[/ ]/).filter((word) => word !== name);
    const id = JSON.stringify([actor, status, suspect, alike]);
    const orMore = capped && event.type === 'refusal' ? true : undefined;
    const group = groups.get(id) ?? { actor, request, status, count: 0, orMore, message, suspect, seq: event.seq };
    group.count += 1;
    groups.set(id, group);
  }
  return [...groups.values()].sort((a, b) => Number(b.suspect) - Number(a.suspect) || b.count - a.count);
}
