// Reads from a history the places where a workload can be disturbed.
import { dialectNodeOf } from '../../helpers/dialect/dialect.js';
import { factName, factsOf, testsOf } from '../../helpers/dialect/facts.js';
import { isAnswered } from '../../helpers/dialect/state.js';
import { matchesChanges } from '../../helpers/faults/rules.js';
import type { StoredDialect } from '../../helpers/history/dialect.js';
import type { EventOf, Role } from '../../helpers/history/events.js';
import type { NodeFacts } from '../../helpers/history/facts.js';
import { append, type Change, type History, type OwnChange, succeeded } from '../../helpers/history/history.js';
import { changedFacts } from '../../helpers/history/narrate.js';
import { isWrite } from '../../helpers/kube/request-info.js';
import { kindOfResource } from '../../helpers/openshift/extract.js';
import { awaitsAcknowledgement } from '../../helpers/openshift/pools.js';
import type { Schedule, Write } from './schedule.js';

export interface Point extends Pick<Schedule, 'write' | 'command' | 'nth'> {
  step: string;
  /** Points of a step that have one likeness are alike. */
  likeness: string;
  /** `act` takes capacity away or gives it back, `tell` is acted on by another party, and `report` is neither. */
  weight: 'act' | 'tell' | 'report';
  /** The node that it is about, as it was just before. */
  node?: NodeFacts;
  /** That node waited for an answer. */
  awaited?: boolean;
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
  change: Change | OwnChange | undefined;
  facts: Map<string, unknown>;
}

const dialectChanges = (history: History): OwnChange[] =>
  history.header.dialect
    ? [...factsOf(history.header.dialect).values()].flatMap((kind) => history.changesOf(kind))
    : [];

function effectsIn(history: History, role: Role, [from, to]: [number, number]): Effect[] {
  const changes = [...history.changes, ...dialectChanges(history)];
  const causedBy = new Map<EventOf<'request'> | undefined, (Change | OwnChange)[]>();
  for (const change of changes) append(causedBy, change.cause, change);
  return history
    .of('request')
    .filter(({ seq, actor, harness, verb }) => seq >= from && seq < to && actor === role && !harness && isWrite(verb))
    .map((request) => {
      const verb = (request.verb === 'patch' ? 'update' : request.verb) as Write['verb'];
      const caused = causedBy.get(request) ?? [];
      return {
        request,
        verb,
        change: caused[0],
        facts: new Map(verb === 'update' ? caused.flatMap(({ before, after }) => changedFacts(before, after)) : []),
      };
    });
}

function writeOf({ request: { resource, subresource, key }, verb, facts }: Effect, dialect?: StoredDialect): Write {
  const tests = dialect ? testsOf(dialect) : [];
  const names = [...facts.keys()].filter((name) => name !== 'generation');
  const field =
    [...fieldsByWeight, ...tests.map(factName), ...enumeratedFields].find((name) => facts.has(name)) ?? names[0];
  const value = facts.get(field ?? '');
  const isStable =
    typeof value === 'boolean' ||
    (typeof value === 'string' &&
      (enumeratedFields.includes(field ?? '') || tests.some(({ is }) => is?.includes(value))));
  // A creation names its object only in its body.
  const named =
    !interchangeable.includes(resource) && !dialectNodeOf(dialect, resource, key ?? '') && verb !== 'create';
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

function weightOf({ verb, resource, subresource, field }: Write, dialect?: StoredDialect): Point['weight'] {
  if (dialect && testsOf(dialect).some((test) => factName(test) === field)) return 'tell';
  if (verb.startsWith('delete') || subresource === 'eviction' || actingFields.includes(field ?? '')) return 'act';
  return subresource === 'status' || (verb === 'update' && !field) || resource === 'machineconfigs' ? 'report' : 'tell';
}

function nodeBefore(
  history: History,
  { seq, resource, key = '' }: EventOf<'request'>,
  rv?: number,
): Pick<Point, 'node' | 'awaited'> {
  const { dialect } = history.header;
  // The reply to an eviction has no version, and may be recorded only when the pod is gone.
  const leaving =
    resource === 'pods'
      ? history
          .changesOf('Pod', key)
          .findLast(
            ({ event, before, after }) => event.seq < seq && before?.terminating === false && after?.terminating,
          )
      : undefined;
  const version =
    rv ?? (leaving && leaving.rv - 1) ?? history.of('object').findLast((event) => event.seq < seq)?.rv ?? 0;
  const cluster = history.at(version);
  const kind = kindOfResource(resource);
  const name =
    kind === 'Pod' || kind === 'Machine'
      ? cluster.get(kind, key)?.node
      : kind === 'Node'
        ? key
        : dialectNodeOf(dialect, resource, key);
  const node = cluster.get('Node', name ?? '');
  return { node, awaited: node && (dialect ? !isAnswered(dialect, cluster, name ?? '') : awaitsAcknowledgement(node)) };
}

function writePoints(history: History, role: Role, step: string, span: [number, number]): Point[] {
  const effects = effectsIn(history, role, span);
  return effects.flatMap((effect, index) => {
    if (!succeeded(effect.request)) return [];
    const write = writeOf(effect, history.header.dialect);
    return {
      step,
      write,
      nth: effects.slice(0, index + 1).filter((earlier) => fits(earlier, write)).length,
      likeness: likenessOf(effect, write),
      weight: weightOf(write, history.header.dialect),
      ...nodeBefore(history, effect.request, effect.change && effect.change.rv - 1),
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
