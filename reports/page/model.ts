// What the page's script is given for each scenario. Both sides import this file, and it imports nothing.

export type Tone = 'settled' | 'pending' | 'draining' | 'working' | 'down' | 'bad' | 'neutral' | 'facts' | 'fault';
export type Shape = 'change' | 'request' | 'host' | 'process' | 'fault' | 'other';

/** From one event to another, by `seq`. Without `to` it lasts to the end. */
export interface Span {
  from: number;
  to?: number;
  label: string;
  tone: Tone;
}

export interface Lane {
  kind: string;
  name: string;
  states: Span[];
  cordons: Span[];
}

export type Field = [name: string, value: string, earlier?: string];

export interface Mark {
  seq: number;
  ms: number;
  /** A position in `lanes`. */
  lane: number;
  shape: Shape;
  actor: string;
  text: string;
  fields: Field[];
  /** The log of the process that is closest to the event. */
  log?: string;
  /** A daemon's request that names no node may be from any of these too. */
  otherLogs?: string[];
  /** Shown only on request: a read, or a write that its change already stands for. */
  quiet: boolean;
}

export interface Failure {
  requirement: string;
  evidence: { seq: number; note?: string }[];
}

export interface PageLog {
  name: string;
  text: string;
  /** In an excerpt: the number of the line that stands for the rest, and how far the file's later lines are ahead. */
  gap?: { line: number; shift: number };
  /** From each of these events on, that many lines of `text` had been written. Empty where nothing tells. */
  positions: [seq: number, lines: number][];
}

export interface Timeline {
  startedAt: string;
  lanes: Lane[];
  /** In the order of the history. */
  marks: Mark[];
  /** Then the inconclusive findings that have evidence. */
  failures: Failure[];
  logs: PageLog[];
}

/** A place in the page: a scenario by its position, and perhaps one of its failures and events. */
export interface Address {
  scenario: number;
  failure?: number;
  seq?: number;
  /** The name of the log that is open. */
  log?: string;
  filter?: string;
  /** Quiet events are shown too. */
  everything?: boolean;
  zoom?: number;
}

export const scenarioAnchor = (scenario: number): string => `scenario-${scenario}`;
export const dataAnchor = (scenario: number): string => `data-${scenario}`;

export const profileAnchor = ({ suite, role }: { suite: string; role: string }): string => `${suite}:${role}`;

export function linkTo({ scenario, failure, seq, log, filter, everything, zoom = 1 }: Address): string {
  const part = (name: string, value?: number): string => (value === undefined ? '' : `/${name}-${value}`);
  const view = Object.entries({ log, filter, all: everything ? '1' : '', zoom: zoom === 1 ? '' : String(zoom) });
  const query = new URLSearchParams(view.flatMap(([name, value]) => (value ? [[name, value]] : []))).toString();
  return `#${scenarioAnchor(scenario)}${part('failure', failure)}${part('event', seq)}${query && `?${query}`}`;
}

export function addressIn(hash: string): Address | undefined {
  const match = /^#scenario-(\d+)(?:\/failure-(\d+))?(?:\/event-(\d+))?(?:\?(.*))?$/.exec(hash);
  const [scenario, failure, seq] = [1, 2, 3].map((group) => (match?.[group] ? Number(match[group]) : undefined));
  if (scenario === undefined) return undefined;
  const query = new URLSearchParams(match?.[4]);
  const [log, filter] = ['log', 'filter'].map((name) => query.get(name) ?? undefined);
  return { scenario, failure, seq, log, filter, everything: query.has('all'), zoom: Number(query.get('zoom')) || 1 };
}

export const clock = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
