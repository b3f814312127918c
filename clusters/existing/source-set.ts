// Which of a user's MachineSets a live run clones.
import type { Labels, Node } from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import { machineSetLabel, nodeRoleLabel, windowsMachineLabel } from '../../helpers/openshift/names.js';
import type { Machine, MachineSet } from '../../helpers/openshift/objects.js';
import {
  asksForGpus,
  isProtectedFromDeletion,
  isSpot,
  platformOf,
  userDataOf,
} from '../../helpers/openshift/provider-spec.js';
import { SetupError, suggestion } from '../../helpers/system/setup-error.js';
import { clonedMachineSet } from '../../helpers/world/live/own-machine-set.js';
import type { Survey } from './survey.js';

const worker = { [nodeRoleLabel('worker')]: '' };

export const machinesIn = ({ machines = [] }: Survey, set: MachineSet): Machine[] =>
  machines.filter(
    ({ metadata }) => metadata.labels?.[machineSetLabel] === set.spec.template.metadata.labels[machineSetLabel],
  );

export function nodesIn(cluster: Survey, set: MachineSet): Node[] {
  const names = machinesIn(cluster, set).map(({ status }) => status?.nodeRef?.name);
  return cluster.nodes.filter(({ metadata }) => names.includes(metadata.name));
}

const nodeLabelsOf = ({ spec }: MachineSet): Labels => spec.template.spec.metadata?.labels ?? {};

/** What a node of the clone will be labelled with, going by a node of its source. */
export function labelsOfOwnNode(source: MachineSet, sibling: Node | undefined): Labels {
  const fromCloud = Object.entries(sibling?.metadata.labels ?? {}).filter(([name]) => !(name in nodeLabelsOf(source)));
  return { ...Object.fromEntries(fromCloud), ...worker, ...nodeLabelsOf(clonedMachineSet(source, 'nlc')) };
}

/** Why a clone of the set would not give workers that the run can use and remove again. */
function whyUnfit(cluster: Survey, set: MachineSet): string | undefined {
  const { template } = set.spec;
  const labels = template.metadata?.labels ?? {};
  if (selects({ matchLabels: windowsMachineLabel }, labels)) return 'its machines run Windows';
  if (!(machineSetLabel in labels)) return `its template lacks the label ${machineSetLabel}`;
  const authority = ([set.spec, set.status, template.spec] as ({ authoritativeAPI?: string } | undefined)[])
    .map((part) => part?.authoritativeAPI ?? 'MachineAPI')
    .find((name) => name !== 'MachineAPI');
  if (authority) return `its authoritativeAPI is ${authority}`;
  if (isProtectedFromDeletion(template.spec)) return 'its instances are protected from deletion';

  // A node in two custom pools is in none. One that boots from a custom pool's config is put into that pool.
  const siblings = nodesIn(cluster, set);
  const labellings = [
    { ...nodeLabelsOf(set), ...worker },
    ...siblings.flatMap((node) => [node.metadata.labels, labelsOfOwnNode(set, node)]),
  ];
  const other = cluster.pools.find(
    ({ metadata: { name }, spec }) =>
      name !== 'worker' &&
      (labellings.some((labelling) => selects(spec.nodeSelector, labelling)) ||
        [`${name}-user-data`, `${name}-user-data-managed`].includes(userDataOf(template.spec) ?? '')),
  );
  return other && `its nodes belong to pool ${other.metadata.name}`;
}

function hasGpus(cluster: Survey, set: MachineSet): boolean {
  const counts = [
    set.metadata.annotations?.['machine.openshift.io/GPU'],
    ...nodesIn(cluster, set).flatMap(({ status }) =>
      Object.entries(status?.capacity ?? {}).flatMap(([name, count]) => (/gpu/i.test(name) ? count : [])),
    ),
  ];
  return asksForGpus(set.spec.template.spec) || counts.some((count) => Number(count) > 0);
}

/** Why a set is cloned only when the user names it. */
export function whatIsSpecial(cluster: Survey, set: MachineSet): string[] {
  const { spec } = set.spec.template;
  const roles = Object.keys(nodeLabelsOf(set)).filter(
    (name) => name.startsWith(nodeRoleLabel('')) && !(name in worker),
  );
  return [
    platformOf(spec) === 'BareMetal' && 'is on bare metal',
    hasGpus(cluster, set) && 'has GPUs',
    isSpot(spec) && 'uses spot instances',
    (spec.taints?.length ?? 0) > 0 && 'has taints',
    roles.length > 0 && `has the label ${roles.join(' and ')}`,
  ].filter((trait) => trait !== false);
}

/** Of plain sets, the one that looks most like the installer's, and then the cheapest. */
function plainestFirst(a: MachineSet, b: MachineSet): number {
  const ranks = (set: MachineSet): number[] => [
    Object.keys(nodeLabelsOf(set)).length,
    set.metadata.name.includes('worker') ? 0 : 1,
    Number(set.metadata.annotations?.['machine.openshift.io/vCPU'] ?? 0),
  ];
  return (
    ranks(a)
      .map((rank, index) => rank - (ranks(b)[index] ?? 0))
      .find(Boolean) ?? 0
  );
}

/** A set whose machines are plain Linux workers, so that the clone's nodes are in no other custom pool. */
export function machineSetToClone(cluster: Survey, name: string | undefined): MachineSet {
  const { machineSets } = cluster;
  const fitting = machineSets.filter((set) => !whyUnfit(cluster, set));
  if (name) {
    const named = machineSets.find(({ metadata }) => metadata.name === name);
    if (named && fitting.includes(named)) return named;
    const why = named ? `: ${whyUnfit(cluster, named)}` : '';
    const names = fitting.map(({ metadata }) => metadata.name);
    throw new SetupError(`--machine-set ${name} is no set of plain Linux workers${why}. ${suggestion(name, names)}`);
  }
  const [chosen] = fitting
    .filter((set) => set.status?.readyReplicas && whatIsSpecial(cluster, set).length === 0)
    .sort(plainestFirst);
  if (chosen) return chosen;
  if (machineSets.length === 0)
    throw new SetupError('This cluster has no MachineSet, so a run cannot add machines of its own. Use nlc observe.');
  const lines = machineSets.map((set) => {
    const unfit = whyUnfit(cluster, set);
    const special = whatIsSpecial(cluster, set).join(' and ') || 'has no ready machine';
    return `  ${set.metadata.name} ${unfit ? `cannot be cloned: ${unfit}` : special}`;
  });
  throw new SetupError(
    ['No MachineSet of plain Linux workers has a ready machine. Name one to clone with --machine-set.', ...lines].join(
      '\n',
    ),
  );
}
