// What the administrator's MachineConfigs mean. The reference merges by its own code, so that one mistake cannot hide itself.
import type { Facts, Snapshot } from '../history/facts.js';
import type { HistoryEvent } from '../history/events.js';
import { selects } from '../kube/selectors.js';
import type { Shortfall } from '../verdicts/liveness.js';
import { undecodable } from './config-facts.js';
import { configRoleLabel, controllerConfigName } from './names.js';

export type ConfigFacts = Facts<'MachineConfig'>;

/** On the MachineConfigs that a scenario writes. Those that a controller makes for itself are not judged. */
export const administratorLabel = { 'app.kubernetes.io/managed-by': 'nlc' };

export const defaultMode = 0o644;

export const isAdministrators = (config: ConfigFacts | null | undefined): config is ConfigFacts =>
  selects({ matchLabels: administratorLabel }, config?.labels);

/** The MachineConfigs that a pool selects, in the order of merging. */
export function selectedBy(cluster: Snapshot, pool: string): [string, ConfigFacts][] {
  const selector = cluster.get('MachineConfigPool', pool)?.configSelector;
  const rank = ([name, { labels }]: [string, ConfigFacts]): string =>
    `${labels?.[configRoleLabel] === 'worker' ? 0 : 1}${name}`;
  return cluster
    .all('MachineConfig')
    .filter(([, { labels }]) => selects(selector, labels))
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

/** Each field of a file or a unit comes from the last config that sets it. Keys and kernel arguments add up. */
function merged(configs: ConfigFacts[]): ConfigFacts {
  const units: NonNullable<ConfigFacts['units']> = {};
  for (const [name, { enabled, mask }] of configs.flatMap((config) => Object.entries(config.units ?? {})))
    units[name] = { enabled: enabled ?? units[name]?.enabled, mask: mask ?? units[name]?.mask };
  return {
    image: configs.findLast(({ image }) => image)?.image,
    kernelArguments: [...new Set(configs.flatMap(({ kernelArguments }) => kernelArguments))],
    files: Object.fromEntries(configs.flatMap(({ files }) => Object.entries(files))),
    modes: Object.fromEntries(configs.flatMap(({ modes = {} }) => Object.entries(modes))),
    units,
    keys: [...new Set(configs.flatMap(({ keys = [] }) => keys))],
  };
}

/** What the administrator asks of a pool's hosts. */
export const askedOf = (cluster: Snapshot, pool: string): ConfigFacts =>
  merged(
    selectedBy(cluster, pool)
      .map(([, config]) => config)
      .filter(isAdministrators),
  );

/** All that the administrator has ever named, for any pool. What is here and is not asked for must be absent. */
export interface Named extends ConfigFacts {
  images: string[];
}

export function namedIn(events: readonly HistoryEvent[]): Named {
  const configs = events
    .flatMap((event) =>
      event.type === 'object' && event.kind === 'MachineConfig' ? (event.facts as ConfigFacts | null) : [],
    )
    .filter(isAdministrators);
  return { ...merged(configs), images: configs.flatMap(({ image }) => image ?? []) };
}

/** One way in which a rendered config or a host is not what was asked for. */
export interface Difference {
  /** A path, a unit, a kernel argument, `keys` or `image`. */
  subject: string;
  /** The kind of difference, whatever its subject. */
  clause: string;
  /** It follows the name of the config or the host. */
  text: string;
}

export const octal = (mode: number): string => mode.toString(8).padStart(4, '0');

type Contents = Pick<ConfigFacts, 'files' | 'modes' | 'keys' | 'kernelArguments' | 'image'>;

export function fileDifferences(asked: Contents, found: Contents, paths: string[]): Difference[] {
  return paths.flatMap((subject) => {
    const differs = (clause: string, text: string): Difference[] => [{ subject, clause, text }];
    const [wanted, digest] = [asked.files[subject], found.files[subject]];
    const [wantedMode = defaultMode, mode = defaultMode] = [asked.modes?.[subject], found.modes?.[subject]];
    if (wanted === undefined)
      return digest === undefined ? [] : differs('extra file', `has ${subject}, which is not asked for`);
    if (digest === undefined) return differs('missing file', `lacks ${subject}`);
    if (digest === undecodable) return differs('encoding', `has ${subject} in another encoding than it declares`);
    if (digest !== wanted) return differs('content', `has other content in ${subject}`);
    return mode === wantedMode
      ? []
      : differs('mode', `has ${subject} with mode ${octal(mode)}, not ${octal(wantedMode)}`);
  });
}

function memberDifferences(
  noun: string,
  asked: string[],
  found: string[],
  named: string[],
  subject?: string,
): Difference[] {
  return named
    .filter((member) => asked.includes(member) !== found.includes(member))
    .map((member) => ({
      subject: subject ?? member,
      clause: `${asked.includes(member) ? 'missing' : 'extra'} ${noun}`,
      text: asked.includes(member)
        ? `lacks the ${noun} ${member}`
        : `has the ${noun} ${member}, which is not asked for`,
    }));
}

export const keyDifferences = (asked: Contents, found: Contents, named: Named): Difference[] =>
  memberDifferences('SSH key', asked.keys ?? [], found.keys ?? [], named.keys ?? [], 'keys');

export function osDifferences(asked: Contents, found: Contents, named: Named): Difference[] {
  const { image = 'none' } = found;
  const isWrong = asked.image ? image !== asked.image : named.images.includes(image);
  const text = `has the image ${image}, ${asked.image ? `not ${asked.image}` : 'which is not asked for'}`;
  return [
    ...memberDifferences('kernel argument', asked.kernelArguments, found.kernelArguments, named.kernelArguments),
    ...(isWrong ? [{ subject: 'image', clause: 'image', text }] : []),
  ];
}

export function renderingDifferences(asked: ConfigFacts, rendered: ConfigFacts, named: Named): Difference[] {
  const units = Object.keys(named.units ?? {}).flatMap((subject) => {
    const [wanted, found] = [asked, rendered].map(({ units: all }) => {
      const { enabled, mask } = all?.[subject] ?? {};
      return mask
        ? 'masked'
        : enabled === undefined
          ? 'neither enabled nor disabled'
          : enabled
            ? 'enabled'
            : 'disabled';
    });
    return wanted === found ? [] : { subject, clause: 'unit', text: `has ${subject} ${found}, not ${wanted}` };
  });
  const os = osDifferences(asked, rendered, named);
  // Of two values for one key, the kernel mostly takes the last.
  const order = [...new Set(rendered.kernelArguments)].filter((one) => asked.kernelArguments.includes(one)).join(' ');
  const [first = ''] = asked.kernelArguments;
  const isMisordered = os.length === 0 && order !== asked.kernelArguments.join(' ');
  return [
    ...(rendered.unversioned ? [{ subject: 'version', clause: 'version', text: 'has no Ignition version' }] : []),
    ...fileDifferences(asked, rendered, Object.keys(named.files)),
    ...units,
    ...keyDifferences(asked, rendered, named),
    ...os,
    ...(isMisordered
      ? [{ subject: first, clause: 'order', text: `has its kernel arguments in the order ${order}` }]
      : []),
  ];
}

/** How a pool's target differs from what is asked of the pool now. */
export function targetDifferences(cluster: Snapshot, pool: string, named: Named): Difference[] {
  const rendered = cluster.get('MachineConfig', cluster.get('MachineConfigPool', pool)?.target ?? '');
  if (!rendered) return [{ subject: 'target', clause: 'no target', text: 'does not exist' }];
  return renderingDifferences(askedOf(cluster, pool), rendered, named);
}

/** Why some pool's target does not carry the ControllerConfig's proxy, if one does not. */
export function proxyShortfall(cluster: Snapshot): Shortfall | undefined {
  const wanted = cluster.get('ControllerConfig', controllerConfigName);
  for (const [key, { target = '' }] of cluster.all('MachineConfigPool')) {
    const found = cluster.get('MachineConfig', target)?.proxy;
    const field = (['httpProxy', 'httpsProxy', 'noProxy'] as const).find(
      (name) => (found?.[name] || '') !== (wanted?.[name] || ''),
    );
    if (!field) continue;
    const reason = `the target of pool ${key} has ${found?.[field] || 'nothing'} for ${field}, not ${wanted?.[field] || 'nothing'}`;
    return { kind: 'MachineConfigPool', key, clause: 'proxy', reason };
  }
  return undefined;
}

const mostTold = 3;

export function told(differences: Difference[]): string {
  const more = differences.length - mostTold;
  const texts = differences.slice(0, mostTold).map(({ text }) => text);
  return [...texts, ...(more > 0 ? [`and differs in ${more} more`] : [])].join('; ');
}
