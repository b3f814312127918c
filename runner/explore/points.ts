// Reads from a history the places where a workload can be disturbed.
import { matchesChanges } from '../../helpers/faults/rules.js';
import type { EventOf, Role } from '../../helpers/history/events.js';
import type { NodeFacts } from '../../helpers/history/facts.js';
import { type Change, type History, succeeded } from '../../helpers/history/history.js';
import { changedFacts } from '../../helpers/history/narrate.js';
import { isWrite } from '../../helpers/kube/request-info.js';
import { kindOfResource } from '../../helpers/openshift/extract.js';
import type { Schedule, Write } from './schedule.js';

export interface Point extends Pick<Schedule, 'write' | 'command' | 'nth'> {
  step: string;
  /** Points of a step that have one likeness are alike. */
  likeness: string;
  /** `act` takes capacity away or gives it back, `tell` is acted on by another party, and `report` is neither. */
  weight: 'act' | 'tell' | 'report';
  /** The node that it is about, as it was just before. */
  node?: NodeFacts;
}

/** By name, the `seq` at which each step began and ended. */
export type StepSpans = Map<string, [number, number]>;

// These get other names in each run, or are taken in another order.
const interchangeable = ['nodes', 'pods', 'machines', 'machineconfigs'];
const fieldsByWeight = ['unschedulable', 'desiredConfig', 'desiredDrain', 'lastAppliedDrain', 'state', 'target'];
const actingFields = ['unschedulable', 'desiredConfig'];
const enumeratedFields = ['state', 'Updated', 'Updating', 'Degraded', 'Available'];

interface Effect {
  request: EventOf<'request'>;
  verb: Write['verb'];
  change: Change | undefined;
  facts: Map<string, unknown>;
}

function effectsIn(history: History, role: Role, [from, to]: [number, number]): Effect[] {
  const caused = new Map(history.changes.map((change) => [change.cause, change]));
  return history
    .of('request')
    .filter(({ seq, actor, harness, verb }) => seq >= from && seq < to && actor === role && !harness && isWrite(verb))
    .map((request) => {
      const verb = (request.verb === 'patch' ? 'update' : request.verb) as Write['verb'];
      const change = caused.get(request);
      return {
        request,
        verb,
        change,
        facts: new Map(verb === 'update' ? changedFacts(change?.before, change?.after) : []),
      };
    });
}

function writeOf({ request: { resource, subresource, key }, verb, facts }: Effect): Write {
  const names = [...facts.keys()].filter((name) => name !== 'generation');
  const field = [...fieldsByWeight, ...enumeratedFields].find((name) => facts.has(name)) ?? names[0];
  const value = facts.get(field ?? '');
  const isStable = typeof value === 'boolean' || (typeof value === 'string' && enumeratedFields.includes(field ?? ''));
  // A creation names its object only in its body.
  const named = !interchangeable.includes(resource) && verb !== 'create';
  const prefix = typeof value === 'string' ? /^(drain|uncordon)-/.exec(value)?.[0] : undefined;
  return { verb, resource, subresource, key: named ? key : undefined, field, to: isStable ? value : undefined, prefix };
}

/** As the proxy counts. */
function fits({ request, verb, facts }: Effect, write: Write): boolean {
  return (
    verb === write.verb &&
    request.resource === write.resource &&
    (write.subresource ?? request.subresource) === request.subresource &&
    (write.key ?? request.key) === request.key &&
    matchesChanges(write, facts)
  );
}

/** Enough of a new value to tell a setting from a removal. */
function trendOf({ change, facts }: Effect, field = ''): string {
  const value = facts.get(field);
  const old = new Map<string, unknown>(Object.entries(change?.before ?? {})).get(field);
  if (Array.isArray(value) && Array.isArray(old)) return value.length > old.length ? 'longer' : 'shorter';
  return typeof value;
}

function likenessOf(effect: Effect, { verb, resource, subresource, key, field, to, prefix }: Write): string {
  // Pools are alike and Secrets are not. One count in a status is like another.
  const change = subresource === 'status' && to === undefined ? [] : [field, to, prefix, trendOf(effect, field)];
  return JSON.stringify([verb, resource, subresource, resource === 'secrets' && key, ...change]);
}

function weightOf({ verb, resource, subresource, field }: Write): Point['weight'] {
  if (verb.startsWith('delete') || subresource === 'eviction' || actingFields.includes(field ?? '')) return 'act';
  return subresource === 'status' || (verb === 'update' && !field) || resource === 'machineconfigs' ? 'report' : 'tell';
}

function nodeBefore(
  history: History,
  { seq, resource, key = '' }: EventOf<'request'>,
  rv?: number,
): NodeFacts | undefined {
  const version = rv ?? history.of('object').findLast((event) => event.seq < seq)?.rv ?? 0;
  const cluster = history.at(version);
  const kind = kindOfResource(resource);
  const name = kind === 'Pod' || kind === 'Machine' ? cluster.get(kind, key)?.node : kind === 'Node' ? key : undefined;
  return cluster.get('Node', name ?? '');
}

function writePoints(history: History, role: Role, step: string, span: [number, number]): Point[] {
  const effects = effectsIn(history, role, span);
  return effects.flatMap((effect, index) => {
    if (!succeeded(effect.request)) return [];
    const write = writeOf(effect);
    return {
      step,
      write,
      nth: effects.slice(0, index + 1).filter((earlier) => fits(earlier, write)).length,
      likeness: likenessOf(effect, write),
      weight: weightOf(write),
      node: nodeBefore(history, effect.request, effect.change && effect.change.rv - 1),
    };
  });
}

/** The program and its leading words, without the paths, names and values that follow. */
export function commandStem(line: string): string {
  return /^\S+(?: -{0,2}[a-z][a-z-]*(?= |$)){0,2}/.exec(line)?.[0] ?? line;
}

function commandPoints(history: History, step: string, [from, to]: [number, number]): Point[] {
  const commands = history
    .of('host')
    .filter(({ seq, what, dbus }) => seq >= from && seq < to && what === 'command' && !dbus);
  return commands.map(({ seq, node, detail, effect, rv }, index) => {
    const command = commandStem(detail);
    const boots = history.of('host').filter((event) => event.node === node && event.what === 'boot' && event.seq < seq);
    return {
      step,
      command,
      nth: commands.slice(0, index + 1).filter((earlier) => commandStem(earlier.detail) === command).length,
      likeness: JSON.stringify([command, effect, boots.length]),
      weight: effect === 'read' ? 'report' : 'act',
      node: rv === undefined ? undefined : history.at(rv).get('Node', node),
    };
  });
}

/** Every write and host command of the role, alike or not. */
export function pointsIn(history: History, role: Role, steps: StepSpans): Point[] {
  return [...steps].flatMap(([step, span]) => [
    ...writePoints(history, role, step, span),
    ...(role === 'daemon' ? commandPoints(history, step, span) : []),
  ]);
}
