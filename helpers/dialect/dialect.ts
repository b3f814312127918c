import type { DialectNeed, StoredDialect } from '../history/dialect.js';
import type { KubeObject } from '../kube/objects.js';

/** What the node's side does to one of the dialect's objects. */
export type DialectWrite = { of: string } & ({ verb: 'patch'; patch: object } | { verb: 'create' | 'delete' });

/** How an operator is asked for a drain, and how it reports on it. It is plain data. */
export interface Dialect {
  stored: StoredDialect;
  /** The objects that nlc makes, by name. `node` is merged into each Node. */
  bodies: Record<string, KubeObject>;
  request: DialectWrite[];
  release: DialectWrite[];
  /** Its limit may be set to a percentage. */
  percentages: boolean;
  /** The extended requirements that it is held to. All, when absent. */
  promises?: string[];
}

/** The name under which tests and writes find the Node itself. */
export const theNode = 'node';
export const nodeName = '${nodeName}';

export const forNode = <T>(value: T, node: string): T =>
  JSON.parse(JSON.stringify(value).replaceAll(nodeName, node)) as T;

export const isPerNode = ({ key }: { key: string }): boolean => key.includes(nodeName);

/** The node whose object has this key, if it is one's. */
export function nodeOfKey(template: string, key: string): string | undefined {
  const [prefix = '', suffix = ''] = template.split(nodeName);
  const node = key.slice(prefix.length, key.length - suffix.length);
  return node && forNode(template, node) === key ? node : undefined;
}

/** The node that a request to one of a dialect's objects is about. */
export function dialectNodeOf(dialect: StoredDialect | undefined, resource: string, key: string): string | undefined {
  const kinds = Object.values(dialect?.objects ?? {}).filter(
    (object) => object.plural === resource && isPerNode(object),
  );
  return kinds.map((object) => nodeOfKey(object.key, key)).find(Boolean);
}

/** The first of these that a dialect lacks, in the words of a target file. */
export function lacking(dialect: StoredDialect, needs: readonly DialectNeed[]): string | undefined {
  const { drained, restored, admitted, limit } = dialect;
  const missing: Record<DialectNeed, string | false> = {
    drained: !drained && 'drained',
    restored: !restored && 'restored',
    admitted: !admitted && 'admitted',
    limit: !limit && 'limit',
    'settable-limit': typeof limit?.nodes !== 'object' && 'limit that can be set',
    'counts-unavailable': limit?.counts !== 'unavailable' && 'limit that counts unavailable nodes',
  };
  return needs.map((need) => missing[need]).find(Boolean) || undefined;
}
