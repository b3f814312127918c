// Where a node stands in the episode of a drain, at one moment.
import type { Predicate, Reading, StoredDialect, Test } from '../history/dialect.js';
import type { NodeFacts, Snapshot } from '../history/facts.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { forNode, nodeName } from './dialect.js';
import { factName, kindOf, type Part } from './facts.js';

export const keyFor = (dialect: StoredDialect, of: string, node: string): string =>
  dialect.objects[of]?.key.replaceAll(nodeName, node) ?? '';

export const read = (dialect: StoredDialect, cluster: Snapshot, reading: Reading, node = ''): string | undefined =>
  cluster.get(kindOf(dialect, reading.of), keyFor(dialect, reading.of, node))?.[factName(reading)];

function passes({ is, contains = '', negated = false }: Test, value: string | undefined, node: string): boolean {
  const named = (text: string): string => text.replaceAll(nodeName, node);
  return negated !== (value !== undefined && (is?.map(named).includes(value) ?? value.includes(named(contains))));
}

/** False for a part that the dialect lacks. */
export function holds(dialect: StoredDialect, cluster: Snapshot, part: Part, node: string): boolean {
  const all = (tests: Test[]): boolean => tests.every((test) => passes(test, read(dialect, cluster, test, node), node));
  // An operator that does not report it has restored a node when it has uncordoned it.
  if (part === 'restored' && !dialect.restored) return cluster.get('Node', node)?.unschedulable === false;
  return dialect[part]?.some(all) ?? false;
}

/** The part after which the node's side goes on with its work. */
export const permittingPart = ({ permitted, drained }: StoredDialect): Part =>
  permitted ? 'permitted' : drained ? 'drained' : 'admitted';

/** The part that the operator owes next. */
export const owedPart = (dialect: StoredDialect, cluster: Snapshot, node: string): Part =>
  holds(dialect, cluster, 'requested', node) ? permittingPart(dialect) : 'restored';

export const isAnswered = (dialect: StoredDialect, cluster: Snapshot, node: string): boolean =>
  holds(dialect, cluster, owedPart(dialect, cluster, node), node);

export function subjectOf(dialect: StoredDialect, reading: Reading, node: string): string {
  const object = `${dialect.objects[reading.of]?.kind} ${keyFor(dialect, reading.of, node)}`;
  return reading.source === 'exists' ? object : `${factName(reading)} of ${object}`;
}

function wantedBy({ is, contains, negated }: Test): string {
  if (is) return `is ${negated ? 'not ' : ''}${is.join(' or ')}`;
  if (contains) return `${negated ? 'lacks' : 'contains'} ${contains}`;
  return negated ? 'is absent' : 'is present';
}

export function describePart(dialect: StoredDialect, part: Part, node: string): string {
  const predicate: Predicate = forNode(dialect[part] ?? [], node);
  const lists = predicate.map((all) => all.map((test) => `${subjectOf(dialect, test, node)} ${wantedBy(test)}`));
  return lists.map((all) => all.join(' and ')).join(', or ') || 'the node is schedulable';
}

/** What the tests of a part read. */
export function describeSeen(dialect: StoredDialect, cluster: Snapshot, part: Part, node: string): string {
  const values = dialect[part]
    ?.flat()
    .map((test) => `${factName(test)} is ${read(dialect, cluster, test, node) ?? 'absent'}`);
  return [...new Set(values)].join(', ') || 'it is cordoned';
}

/** Taints in Kubernetes' own domain follow from a node's conditions and roles. */
export const repels = (taint: string): boolean =>
  /:No(Schedule|Execute)$/.test(taint) && !taint.includes('kubernetes.io/');

/** One that no scenario has put there. */
const leftTaint = ({ taints }: NodeFacts): string | undefined =>
  taints.find((taint) => repels(taint) && !taint.startsWith('nlc.invalid/'));

/** Why a node whose drain was once asked for is not back in service, if it is not. */
export function episodeShortfall(dialect: StoredDialect, cluster: Snapshot, node: string): Shortfall | undefined {
  const facts = cluster.get('Node', node);
  if (!facts) return undefined;
  const because = (clause: string, reason: string): Shortfall => ({
    kind: 'Node',
    key: node,
    clause,
    reason: `${node} ${reason}`,
  });
  const part = owedPart(dialect, cluster, node);
  const seen = (of: Part): string => describeSeen(dialect, cluster, of, node);
  if (!holds(dialect, cluster, part, node))
    return because(
      'unacknowledged',
      `was not ${part}: the dialect wants that ${describePart(dialect, part, node)}, and ${seen(part)}`,
    );
  if (part !== 'restored') return because('unreleased', 'has not been released');
  if (facts.unschedulable) return because('cordoned', 'stayed cordoned');
  if (leftTaint(facts)) return because('tainted', `kept the taint ${leftTaint(facts)}`);
  return holds(dialect, cluster, 'admitted', node)
    ? because('admitted', `stayed admitted: ${seen('admitted')}`)
    : undefined;
}

/** How many nodes may be out at once. A limit that is not set allows any number. */
export function allowedOut(dialect: StoredDialect, cluster: Snapshot, size: number): number {
  const { nodes = Infinity } = dialect.limit ?? {};
  const value = typeof nodes === 'number' ? String(nodes) : (read(dialect, cluster, nodes) ?? 'Infinity');
  return value.endsWith('%') ? Math.max(1, Math.floor((parseInt(value) * size) / 100)) : Number(value);
}
