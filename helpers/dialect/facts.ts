// A history keeps the values that a dialect's tests read, and no others.
import type { Reading, StoredDialect, Test } from '../history/dialect.js';
import type { OwnFacts } from '../history/own-facts.js';
import { type AnyObject, type Condition, keyOf } from '../kube/objects.js';
import { isPerNode, nodeOfKey } from './dialect.js';

export type DialectFacts = Record<string, string | undefined>;

export const parts = ['requested', 'admitted', 'permitted', 'drained', 'restored'] as const;
export type Part = (typeof parts)[number];

export const factName = ({ source, name }: Reading): string =>
  name === undefined ? source : source === 'field' ? name : `${source} ${name}`;

export const testsOf = (dialect: StoredDialect): Test[] => parts.flatMap((part) => dialect[part]?.flat() ?? []);

const fieldOf = (object: unknown, path: string): unknown =>
  path.split('.').reduce((value, step) => (value as Record<string, unknown> | null | undefined)?.[step], object);

function valueOf(object: AnyObject, { source, name = '' }: Reading): unknown {
  const { annotations, labels, finalizers, deletionTimestamp } = object.metadata;
  const listAt = <T>(path: string): T[] => [fieldOf(object, path) ?? []].flat() as T[];
  switch (source) {
    case 'annotation':
      return annotations?.[name];
    case 'label':
      return labels?.[name];
    case 'field':
      return fieldOf(object, name);
    case 'finalizer':
      return finalizers?.includes(name) || undefined;
    case 'taint':
      return listAt<{ key: string; effect: string }>('spec.taints').find(({ key }) => key === name)?.effect;
    case 'condition':
      return listAt<Condition>('status.conditions').find(({ type }) => type === name)?.status;
    case 'exists':
      return true;
    case 'deleting':
      return deletionTimestamp === undefined ? undefined : true;
  }
}

const asText = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : JSON.stringify(value ?? undefined);

const declared = new WeakMap<StoredDialect, Map<string, OwnFacts<DialectFacts>>>();

function declare(dialect: StoredDialect): Map<string, OwnFacts<DialectFacts>> {
  const limit = dialect.limit?.nodes;
  const readings = [...testsOf(dialect), ...(typeof limit === 'object' ? [limit] : [])];
  return new Map(
    Object.entries(dialect.objects).map(([name, { key, ...kind }]) => {
      const own = readings.filter(({ of }) => of === name);
      const extract = (object: AnyObject): DialectFacts | undefined =>
        (isPerNode({ key }) ? nodeOfKey(key, keyOf(object)) : key === keyOf(object))
          ? Object.fromEntries(own.map((reading) => [factName(reading), asText(valueOf(object, reading))]))
          : undefined;
      return [name, { ...kind, name: `dialect/${name}`, extract }];
    }),
  );
}

/** By the name of the object. */
export function factsOf(dialect: StoredDialect): Map<string, OwnFacts<DialectFacts>> {
  if (!declared.has(dialect)) declared.set(dialect, declare(dialect));
  return declared.get(dialect) ?? new Map<string, OwnFacts<DialectFacts>>();
}

export function kindOf(dialect: StoredDialect, name: string): OwnFacts<DialectFacts> {
  const kind = factsOf(dialect).get(name);
  if (!kind) throw new Error(`the dialect has no object ${name}`);
  return kind;
}
