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
  /** Shown only on request: a read, or a write that its change already stands for. */
  quiet: boolean;
}

export interface Failure {
  requirement: string;
  evidence: { seq: number; note?: string }[];
}

export interface Timeline {
  lanes: Lane[];
  /** In the order of the history. */
  marks: Mark[];
  failures: Failure[];
  logs: { name: string; text: string }[];
}

/** A place in the page: a scenario by its position, and perhaps one of its failures and events. */
export interface Address {
  scenario: number;
  failure?: number;
  seq?: number;
}

export const scenarioAnchor = (scenario: number): string => `scenario-${scenario}`;
export const dataAnchor = (scenario: number): string => `data-${scenario}`;

export function linkTo({ scenario, failure, seq }: Address): string {
  const part = (name: string, value?: number): string => (value === undefined ? '' : `/${name}-${value}`);
  return `#${scenarioAnchor(scenario)}${part('failure', failure)}${part('event', seq)}`;
}

export function addressIn(hash: string): Address | undefined {
  const match = /^#scenario-(\d+)(?:\/failure-(\d+))?(?:\/event-(\d+))?$/.exec(hash);
  const [scenario, failure, seq] = [1, 2, 3].map((group) => (match?.[group] ? Number(match[group]) : undefined));
  return scenario === undefined ? undefined : { scenario, failure, seq };
}

export const clock = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;
