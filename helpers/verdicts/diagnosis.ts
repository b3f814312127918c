// What else a history holds that explains a verdict. It is for people, and decides nothing.
import type { EventOf, Role } from '../history/events.js';
import { append, type History } from '../history/history.js';
import { type Refused, refusedIn } from './refused.js';
import {
  remedyFor,
  remedyForCutOff,
  remedyForExits,
  remedyForExpiry,
  remedyForSilence,
  remedyForUnfiredFault,
} from './remedies.js';
import { counted, type Evidence } from './requirement.js';

export interface Diagnosis {
  /** The first wait that expired, with the last `state` that it saw. */
  awaited?: Pick<EventOf<'expiry'>, 'goal' | 'state' | 'waitedMs' | 'held'>;
  refused: Refused[];
  /** Who broke what, a sentence each. */
  broken: string[];
  remedies: string[];
}

export interface Diagnosed {
  diagnosis?: Diagnosis;
  /** The events that it rests on. */
  evidence: Evidence[];
}

const mostRefused = 4;

function exitsIn(history: History): EventOf<'process'>[][] {
  const exits = new Map<string, EventOf<'process'>[]>();
  for (const event of history.of('process')) if (event.what === 'exited') append(exits, event.role, event);
  return [...exits.values()];
}

/** Roles that were started and never heard from. A watch leaves no event, but what it leads to does. */
function silentRoles(history: History): Role[] {
  if (history.live || history.of('expiry').length === 0) return [];
  const requests = [...history.of('request').filter(({ harness }) => !harness), ...history.of('refusal')];
  const heard = new Set(requests.map(({ actor }) => actor));
  return [...new Set(history.of('process').map(({ role }) => role))].filter((role) => !heard.has(role));
}

/** The refusals, exits and silences that any verdict may come from. */
function mishapsIn(history: History, refused: Refused[]): Diagnosed & { diagnosis: Diagnosis } {
  const who = (role: Role): string =>
    `the ${history.header.roles[role]?.playedBy === 'target' ? '' : 'stand-in '}${role}`;
  const exits = exitsIn(history).flatMap((all) => all.slice(-1).map((last) => ({ last, count: all.length })));
  const silent = silentRoles(history).filter((role) => !exits.some(({ last }) => last.role === role));
  const diagnosis = {
    refused,
    broken: [
      ...exits.map(
        ({ last: { role, node, detail }, count }) =>
          `${who(role)} exited by itself ${counted(count, 'time')}, last with ${detail}${node ? ` on ${node}` : ''}`,
      ),
      ...silent.map((role) => `${who(role)} read and wrote none of the objects that the history records`),
    ],
    remedies: [
      ...refused.flatMap((group) => remedyFor(group) ?? []),
      ...exits.map(({ last }) => remedyForExits(last.role)),
      ...silent.map(remedyForSilence),
    ],
  };
  const firstRefusals = refused.flatMap(({ seq, suspect, count }) => {
    const event = history.events.find((candidate) => candidate.seq === seq);
    return event && suspect ? { event, note: `refused ${counted(count, 'time')}` } : [];
  });
  return { diagnosis, evidence: [...firstRefusals, ...exits.map(({ last }) => ({ event: last }))] };
}

function withRemedy({ remedies, ...rest }: Diagnosis, lastResort: string | undefined): Diagnosis | undefined {
  const diagnosis = { ...rest, remedies: remedies.length > 0 || !lastResort ? [...new Set(remedies)] : [lastResort] };
  const { awaited, refused, broken } = diagnosis;
  return awaited || refused.length + broken.length + diagnosis.remedies.length > 0 ? diagnosis : undefined;
}

/** A failure has its own evidence, so this adds only what is out of the ordinary. Refusals explain only a delay. */
export function diagnoseFailure(history: History, proof: Evidence[]): Diagnosis | undefined {
  const expiry = proof.map(({ event }) => event).find((event) => event.type === 'expiry');
  const refused = expiry ? refusedIn(history).filter((group) => group.suspect || remedyFor(group)) : [];
  const { diagnosis } = mishapsIn(history, refused.slice(0, mostRefused));
  return withRemedy(diagnosis, expiry && remedyForExpiry(history, expiry));
}

export function diagnoseDoubt(history: History, faultsNotFired: string[]): Diagnosed {
  const { diagnosis, evidence } = mishapsIn(history, refusedIn(history).slice(0, mostRefused));
  const [expiry] = history.of('expiry');
  if (expiry) {
    const { goal, state, waitedMs, held } = expiry;
    diagnosis.awaited = { goal, state, waitedMs, held };
    evidence.push({ event: expiry });
  }
  diagnosis.broken.push(...faultsNotFired.map((fault) => `nothing ran into the fault: ${fault}`));
  if (history.incomplete) diagnosis.broken.push(history.incomplete);
  const lastResort = history.cutOff
    ? remedyForCutOff
    : ((expiry && remedyForExpiry(history, expiry)) ??
      (faultsNotFired.length > 0 && !history.incomplete ? remedyForUnfiredFault : undefined));
  return { diagnosis: withRemedy(diagnosis, lastResort), evidence };
}

/** The log to read first: of a process that exited, else of the role on a node of the evidence, else of the role. */
export function logToRead(history: History, role: Role, evidence: Evidence[], afterExit: boolean): string | undefined {
  const starts = history.of('process').filter(({ what }) => what === 'started');
  const exit = afterExit ? history.of('process').findLast(({ what }) => what === 'exited') : undefined;
  const own = starts.filter((start) => start.role === (exit?.role ?? role));
  const nodes = exit
    ? [exit.node]
    : evidence.map(({ event }) => ('node' in event ? event.node : 'key' in event && event.key));
  return (own.findLast(({ node }) => nodes.includes(node)) ?? own.at(-1))?.detail;
}
