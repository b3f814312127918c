import { isDeepStrictEqual } from 'node:util';
import { isWrite } from '../kube/request-info.js';
import type { Effect, EventOf, HistoryEvent } from './events.js';
import type { Change, History, OwnChange } from './history.js';
import { isRoutineStatus } from './refusal-event.js';
import { describeAccess } from './rights-events.js';

export interface Narration {
  actor: string;
  text: string;
}

export const effectText: Record<Effect, string> = {
  'timeout-before-commit': '504, injected before commit',
  'timeout-after-commit': '504, injected after commit',
  reset: 'connection reset, injected',
  throttle: '429, injected',
  error: '500, injected',
  hold: 'held',
};

export const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`;

export const shown = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '(none)');

/** The facts that differ, with their new values. */
export function changedFacts(before: object | undefined, after: object | undefined): [string, unknown][] {
  const [old, now] = [before, after].map((facts) => new Map<string, unknown>(Object.entries(facts ?? {})));
  return [...new Set([...(now?.keys() ?? []), ...(old?.keys() ?? [])])]
    .filter((name) => !isDeepStrictEqual(old?.get(name), now?.get(name)))
    .map((name) => [name, now?.get(name)]);
}

function changeText({ kind, key, before, after }: Change | OwnChange): string {
  const subject = kind === 'Node' ? key : `${kind} ${key}`;
  if (!before || !after) return `${subject}  ${after ? 'created' : 'deleted'}`;
  const facts = changedFacts(before, after).filter(([name]) => !/generation$/i.test(name));
  return `${subject}  ${facts.map(([name, value]) => `${name} = ${shown(value)}`).join(', ') || 'observed again'}`;
}

function requestText({ verb, resource, subresource, key, fieldSelector, status, fault }: EventOf<'request'>): string {
  const what = [
    verb.toUpperCase(),
    [resource, subresource].filter(Boolean).join('/'),
    key,
    fieldSelector,
    fault?.field,
  ];
  const outcome = [fault && effectText[fault.effect], !fault || fault.effect === 'hold' ? status : undefined];
  return `${what.filter(Boolean).join(' ')}   ${outcome.filter(Boolean).join(', then ') || 'no answer'}`;
}

/** Shown only on request: a read, or a write that its change or its refusal already stands for. */
export function isQuiet(history: History, event: HistoryEvent): boolean {
  if (event.type === 'host') return event.effect === 'read';
  // A read of an object that is missing is a common way to ask whether it exists.
  if (event.type === 'refusal') return event.method === 'GET' && event.status === 404 && !event.unknownPath;
  if (event.type !== 'request') return ['sync', 'grant', 'access'].includes(event.type);
  const { status = 0, verb, harness, fault } = event;
  const hasOwnEvent = !isRoutineStatus(status) && history.of('refusal').length > 0;
  return !fault && !(status >= 400 && isWrite(verb) && !harness && !hasOwnEvent);
}

/** One line that says who did what. */
export function narrate(history: History, event: HistoryEvent): Narration {
  const harness = (text: string): Narration => ({ actor: 'harness', text });
  switch (event.type) {
    case 'object':
    case 'facts': {
      const change = history.changeFor(event);
      return { actor: change?.cause?.actor ?? 'cluster', text: change ? changeText(change) : event.key };
    }
    case 'request':
      return { actor: event.actor, text: requestText(event) };
    case 'refusal':
      return {
        actor: event.actor,
        text: `${event.method} ${event.path}   ${event.status} ${event.message ?? ''}`.trim(),
      };
    case 'fault':
      return harness(`fault ${event.phase}: ${event.description}`);
    case 'process':
      return { actor: event.role, text: [event.node, `${event.what} (${event.detail})`].filter(Boolean).join('  ') };
    case 'host': {
      const byTarget = event.what === 'command' || event.what === 'files';
      return {
        actor: !byTarget ? 'host' : history.header.roles.windows ? 'windows' : 'daemon',
        text: `${event.node}  ${event.what === 'files' ? 'changed ' : ''}${event.detail}`,
      };
    }
    case 'expiry':
      return harness(`gave up after ${seconds(event.waitedMs)} waiting for ${event.goal} (${event.state})`);
    case 'settled':
      return harness(`stood still for ${seconds(history.header.timing.settleMs)}`);
    case 'sync':
      return harness(`up to date at version ${event.rv}`);
    case 'gap':
      return harness(
        `may have missed changes of ${event.kind} objects between versions ${event.since} and ${event.rv}`,
      );
    case 'leak':
      return { actor: event.actor, text: `wrote the private key to ${event.place}` };
    case 'grant':
      return {
        actor: event.actor,
        text: `runs ${event.serviceAccount ? `as ${event.serviceAccount}` : 'with every right'}`,
      };
    case 'access':
      return { actor: event.actor, text: `${event.denied ? 'lacks' : 'uses'} the right to ${describeAccess(event)}` };
    case 'trouble':
      return harness(`broke: ${event.message}`);
    case 'end':
      return harness(event.stoppedEarly ? `stopped early: ${event.stoppedEarly}` : 'finished');
  }
}
