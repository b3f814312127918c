// Turns the `dialect` of a target file into the form that the harness and the checkers use.
import { type Dialect, type DialectWrite, isPerNode, nodeName, theNode } from '../helpers/dialect/dialect.js';
import type { Predicate, Reading, StoredDialect, Test } from '../helpers/history/dialect.js';
import { isCustom, type Kind, nodes } from '../helpers/kube/kinds.js';
import { keyOf } from '../helpers/kube/objects.js';
import { type SetupError, suggestion } from '../helpers/system/setup-error.js';
import type { DialectEntry, PredicateEntry, TestEntry, WriteEntry } from './dialect-schema.js';
import type { Layers } from './layers.js';
import { fillDeep } from './placeholders.js';
import { asText } from './role.js';
import type { FieldPath } from './source-file.js';
import type { Variables } from './variables.js';

const places = ['annotation', 'label', 'field', 'finalizer', 'taint', 'condition'] as const;
const comparisons = ['is', 'isNot', 'contains', 'present'] as const;

const texts = (value: unknown): string[] => [value].flat().map(String);
const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Each item of a field that takes one or a list, with its path. */
const itemsOf = <T>(value: T | T[], path: FieldPath): [T, FieldPath][] =>
  Array.isArray(value) ? value.map((item, index) => [item, [...path, index]]) : [[value, path]];

function patchOf({ annotations, labels, fields = {} }: WriteEntry): object {
  const asStrings = (values: object | undefined): object | undefined =>
    values &&
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value === null ? null : String(value)]));
  const patch: Record<string, unknown> =
    (annotations ?? labels) ? { metadata: { annotations: asStrings(annotations), labels: asStrings(labels) } } : {};
  for (const [path, value] of Object.entries(fields)) {
    const steps = path.split('.');
    const parent = steps
      .slice(0, -1)
      .reduce((at, step) => (Object.hasOwn(at, step) ? at[step] : (at[step] = {})) as typeof at, patch);
    parent[steps.at(-1) ?? ''] = value;
  }
  return patch;
}

/** What is true of an object once the write is made. */
function effectsOf({ of = theNode, annotations, labels, fields, create, delete: deleted }: WriteEntry): Test[] {
  if (create)
    return [
      { of: create, source: 'exists' },
      { of: create, source: 'deleting', negated: true },
    ];
  if (deleted) return [{ of: deleted, source: 'exists', negated: true }];
  const written = { annotation: annotations, label: labels, field: fields };
  return Object.entries(written).flatMap(([source, values = {}]) =>
    Object.entries(values).map(([name, value]) => ({
      of,
      source: source as Test['source'],
      name,
      ...(value === null ? { negated: true } : { is: [textOf(value)] }),
    })),
  );
}

class Resolver {
  readonly objects: StoredDialect['objects'] = { [theNode]: { ...nodes, key: nodeName } };

  constructor(
    private readonly layers: Layers,
    entry: DialectEntry,
    kinds: Kind[],
  ) {
    for (const [name, { apiVersion, kind, metadata }] of Object.entries(entry.objects ?? {})) {
      const path = ['objects', name];
      if (name === theNode || !/^[a-z0-9-]+$/.test(name))
        throw this.error(path, `needs another name: lower-case letters, digits and dashes, and not "${theNode}".`);
      if (metadata.namespace?.includes(nodeName))
        throw this.error(
          [...path, 'metadata', 'namespace'],
          'must be the same for all nodes. Put ${nodeName} in the name.',
        );
      const known = kinds.find((one) => one.apiVersion === apiVersion && one.kind === kind);
      const namespaced = known?.namespaced ?? metadata.namespace !== undefined;
      if (namespaced !== (metadata.namespace !== undefined))
        throw this.error(
          [...path, 'metadata'],
          `a ${kind} ${namespaced ? 'needs a' : 'has no'} namespace, by its definition.`,
        );
      const plural =
        known?.plural ??
        `${kind
          .toLowerCase()
          .replace(/(?<=[^aeiou])y$/, 'ie')
          .replace(/s$/, 'se')}s`;
      this.objects[name] = { apiVersion, kind, plural, namespaced, key: keyOf({ metadata }) };
    }
  }

  error(path: FieldPath, message: string): SetupError {
    return this.layers.error(['dialect', ...path], message);
  }

  known(name: string, path: FieldPath): string {
    if (Object.hasOwn(this.objects, name)) return name;
    throw this.error(path, `${name} is not under dialect.objects. ${suggestion(name, Object.keys(this.objects))}`);
  }

  reading(entry: TestEntry, path: FieldPath): Reading {
    const of = this.known(entry.of ?? theNode, [...path, 'of']);
    const [source, second] = places.filter((place) => entry[place] !== undefined);
    if (second) throw this.error(path, `has both ${source} and ${second}. Make a list of two tests.`);
    if (source && entry[source]?.includes(nodeName))
      throw this.error([...path, source], 'must be the same for all nodes. Put ${nodeName} in the value.');
    if (source) return { of, source, name: entry[source] };
    if (of !== theNode && entry.is === undefined && entry.isNot === undefined && !entry.contains)
      return { of, source: 'exists' };
    throw this.error(path, `says nothing to look at. Add one of ${places.join(', ')}.`);
  }

  predicate(entry: PredicateEntry | undefined, part: string): Predicate | undefined {
    if (!entry) return undefined;
    const lists = 'any' in entry ? itemsOf(entry.any, [part, 'any']) : [[entry, [part]] as const];
    return lists.map(([tests, at]) => itemsOf(tests, at).map(([test, path]) => this.test(test, path)));
  }

  writes(entry: DialectEntry['request'], field: 'request' | 'release'): DialectWrite[] {
    if (!entry) throw this.error([field], 'is missing. Add it.');
    return itemsOf(entry, [field]).map(([write, path]) => {
      const verbs = (['create', 'delete'] as const).filter((verb) => write[verb] !== undefined);
      const patches = Object.keys({ ...write.annotations, ...write.labels, ...write.fields }).length > 0;
      const [verb] = verbs;
      if (verbs.length + Number(patches) !== 1)
        throw this.error(
          path,
          'must do one thing: create, delete, or set annotations, labels and fields. A list does several.',
        );
      const odd = Object.keys(write.fields ?? {}).find((field) => !/^[a-z][\w-]*(\.[a-z][\w-]*)*$/i.test(field));
      if (odd !== undefined) throw this.error([...path, 'fields'], `${odd} is not a path such as spec.drain.`);
      const of = this.known((verb ? write[verb] : write.of) ?? theNode, [...path, verb ?? 'of']);
      if (verb && (of === theNode || !isPerNode(this.objects[of] ?? { key: '' })))
        throw this.error([...path, verb], 'must name an object of dialect.objects that has ${nodeName} in its name.');
      return verb ? { of, verb } : { of, verb: 'patch', patch: patchOf(write) };
    });
  }

  limit(entry: DialectEntry['limit']): StoredDialect['limit'] {
    if (typeof entry !== 'object') return entry === undefined ? undefined : { nodes: entry, counts: 'admitted' };
    const { counts = 'admitted', nodes: fixed } = entry;
    if (fixed !== undefined) return { nodes: fixed, counts };
    const reading = this.reading(entry, ['limit']);
    if (reading.source === 'exists' || isPerNode(this.objects[reading.of] ?? { key: '' }))
      throw this.error(['limit'], 'must be a number, or name a field of an object that all nodes share.');
    return { nodes: reading, counts };
  }

  private test(entry: TestEntry, path: FieldPath): Test {
    const [first, second] = comparisons.filter((comparison) => entry[comparison] !== undefined);
    if (second) throw this.error(path, `has both ${first} and ${second}. Keep one.`);
    const { is, isNot, contains, present } = entry;
    const listed = is ?? isNot;
    return {
      ...this.reading(entry, path),
      ...(listed !== undefined && { is: texts(listed) }),
      ...(contains !== undefined && { contains }),
      ...((isNot !== undefined || present === false) && { negated: true }),
    };
  }
}

/** `kinds` are those that the target defines, and `requirements` the ids that `promises` may name. */
export function resolveDialect(
  layers: Layers,
  variables: Variables,
  kinds: Kind[],
  requirements: string[],
): Dialect | undefined {
  const { dialect: written, roles = {}, name } = layers.content;
  if (!written) return undefined;
  variables.require(fillDeep(written, { nodeName: '' }), ['dialect']);
  const entry = fillDeep(written, variables.values);
  const resolver = new Resolver(layers, entry, kinds);
  const [other] = Object.entries(roles).find(([role, given]) => role !== 'controller' && given) ?? [];
  if (other)
    throw layers.error(
      ['roles', other],
      `a target with a dialect has only a controller. Remove the ${other}, or set it to null.`,
    );
  const [request = [], release = []] = (['request', 'release'] as const).map((field) =>
    resolver.writes(entry[field], field),
  );
  const stored: StoredDialect = {
    name: entry.name ?? name,
    objects: resolver.objects,
    requested: [[entry.request ?? []].flat().flatMap(effectsOf)],
    admitted: resolver.predicate(entry.admitted, 'admitted'),
    permitted: resolver.predicate(entry.permitted, 'permitted'),
    drained: resolver.predicate(entry.drained, 'drained'),
    restored: resolver.predicate(entry.restored, 'restored'),
    limit: resolver.limit(entry.limit),
    spares: entry.spares,
  };
  if (!stored.drained && !(stored.admitted && stored.restored && stored.limit))
    throw resolver.error(
      [],
      'leaves nothing to judge. Add drained or, for an operator that only paces, admitted, restored and limit.',
    );
  const undone = [entry.release ?? []].flat().flatMap(effectsOf);
  const undoes = (test: Test): boolean =>
    undone.some(
      ({ of, source, name: key, is }) =>
        of === test.of && source === test.source && key === test.name && String(is) !== String(test.is),
    ) || release.some(({ of, verb }) => of === test.of && verb === 'delete');
  if (!stored.requested.flat().some(undoes))
    throw resolver.error(
      ['release'],
      'undoes nothing that the request does. Change, remove or delete what that writes.',
    );
  const unknown = entry.promises?.find((id) => !requirements.includes(id));
  if (unknown)
    throw resolver.error(['promises'], `unknown requirement ${unknown}. ${suggestion(unknown, requirements)}`);
  const watched = (entry.operatorMakes ?? []).map((one) => resolver.known(one, ['operatorMakes']));
  const { annotations, labels } = entry.node ?? {};
  return {
    stored,
    bodies: {
      ...Object.fromEntries(Object.entries(entry.objects ?? {}).filter(([one]) => !watched.includes(one))),
      [theNode]: { metadata: { name: nodeName, annotations: asText(annotations), labels: asText(labels) } },
    },
    request,
    release,
    percentages: typeof entry.limit === 'object' && entry.limit.percentages === true,
    promises: entry.promises,
  };
}

/** The kinds of its objects that need a definition and have none yet. */
export function kindsToDefine(dialect: Dialect | undefined, defined: Kind[]): Kind[] {
  const all = Object.values(dialect?.stored.objects ?? {}).map(({ apiVersion, kind, plural, namespaced }) => ({
    apiVersion,
    kind,
    plural,
    namespaced,
  }));
  const isAmong = (kinds: Kind[], { apiVersion, kind }: Kind): boolean =>
    kinds.some((one) => one.apiVersion === apiVersion && one.kind === kind);
  return all.filter((kind, index) => isCustom(kind) && !isAmong([...defined, ...all.slice(0, index)], kind));
}
