import type { Node } from '../../../helpers/kube/objects.js';
import { selects } from '../../../helpers/kube/selectors.js';
import { annotation, osLabel } from '../../../helpers/openshift/names.js';
import type { Pool } from '../../../helpers/openshift/objects.js';
import { holds } from '../conditions.js';
import { has } from '../defects.js';

export function poolNameOf({ metadata: { labels } }: Node, pools: Pool[]): string | undefined {
  if (labels?.[osLabel] === 'windows' && !has('count-windows-nodes')) return undefined;
  const names = new Set(
    pools.filter(({ spec }) => selects(spec.nodeSelector, labels)).map(({ metadata }) => metadata.name),
  );
  if (names.size > 1) names.delete('worker');
  if (names.size === 2 && names.has('master')) return 'master';
  return names.size === 1 ? [...names][0] : undefined;
}

export function nodesOf(pool: string, nodes: Iterable<Node>, pools: Pool[]): Node[] {
  return [...nodes].filter((node) => poolNameOf(node, pools) === pool);
}

export const read = (node: Node, name: keyof typeof annotation): string | undefined =>
  node.metadata.annotations?.[annotation[name]];

export const isReady = (node: Node): boolean => holds(node.status?.conditions, 'Ready');

export const isCordoned = (node: Node): boolean => node.spec?.unschedulable === true;

export const isFailing = (node: Node): boolean => ['Degraded', 'Unreconcilable'].includes(read(node, 'state') ?? '');

export const isAtRest = (node: Node): boolean =>
  read(node, 'state') === 'Done' &&
  Boolean(read(node, 'currentConfig')) &&
  read(node, 'currentConfig') === read(node, 'desiredConfig');

export const isInService = (node: Node): boolean => isReady(node) && !isCordoned(node) && isAtRest(node);
