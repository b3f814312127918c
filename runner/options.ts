import type { Level, Role } from '../helpers/history/events.js';
import { SetupError } from '../helpers/system/setup-error.js';

export interface SuiteOptions {
  suite?: string[];
}

export interface LabOptions {
  only?: string[];
  cluster: 'local' | 'kind' | 'existing';
  kindName?: string;
  kindImage?: string;
  nodes: number;
  seed?: number;
  jobs?: number;
  assets?: string;
  crds?: string;
  out?: string;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface LiveOptions {
  kubeconfig?: string;
  context?: string;
  /** In milliseconds, as is `progress`. */
  settle?: number;
  progress?: number;
}

export interface ObserveOptions extends LiveOptions {
  out?: string;
  for?: number;
  /** A file with an identity and expected failures. */
  target?: string;
}

export interface UpOptions extends Pick<RunOptions, 'suite' | 'target' | 'set' | 'defect' | 'assets' | 'crds'> {
  auditLog?: string;
  awkward?: boolean;
  pods?: number;
  /** Where the folder of its logs is made. */
  out?: string;
}

export interface RunOptions extends LabOptions, LiveOptions, SuiteOptions {
  allowDisruption?: boolean;
  machineSet?: string;
  podImage?: string;
  proxyUrl?: string[];
  allowProxyChange?: boolean;
  rotateKey?: string;
  allowKeyRotation?: boolean;
  templateHasKey?: boolean;
  target: string;
  set?: string[];
  defect?: string;
  level: Level;
  require?: string[];
  rerunFailed?: string;
  keep?: boolean;
  shard?: Shard;
  schedule?: string;
  /** How many times faster the target's clock runs. */
  clockRate?: number;
}

export interface ExploreOptions extends RunOptions {
  /** In milliseconds. */
  budget: number;
  bail?: boolean;
  disturbances?: number;
}

export interface DevOptions extends RunOptions {
  /** Further files and folders whose change begins a round. */
  watch?: string[];
  logs?: boolean;
  /** The roles that the user starts. */
  manual?: Role[];
  /** When false, no wait expires. */
  deadlines?: boolean;
  once?: boolean;
}

export interface ReportOptions extends SuiteOptions {
  out?: string;
  against?: string;
  matrix?: boolean;
}

export const defaultNodes = 50;
export const maxNodes = 5000;
export const maxJobs = 32;
export const maxClockRate = 100;
export const maxPods = 50_000;

export const runDefaults = { target: 'reference', cluster: 'local', level: 'core', nodes: defaultNodes } as const;

const onlyFor: Record<string, (keyof RunOptions)[]> = {
  local: ['assets'],
  kind: ['kindName', 'kindImage'],
  'local kind': ['jobs', 'set', 'defect', 'crds', 'keep', 'shard', 'seed', 'schedule', 'clockRate'],
  existing: [
    'kubeconfig',
    'context',
    'settle',
    'progress',
    'allowDisruption',
    'machineSet',
    'podImage',
    'proxyUrl',
    'allowProxyChange',
    'rotateKey',
    'allowKeyRotation',
    'templateHasKey',
  ],
};

/** A flag that is ignored in silence would let the user believe that another cluster or target was judged. */
export function assertFitsCluster(options: Partial<RunOptions>): void {
  for (const [clusters, names] of Object.entries(onlyFor)) {
    const stray = clusters.split(' ').includes(options.cluster ?? '')
      ? undefined
      : names.find((name) => options[name] !== undefined);
    const flag = stray?.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    if (flag)
      throw new SetupError(
        `--${flag} is for --cluster ${clusters.replace(' ', ' or ')}. Leave it out, or choose that cluster.`,
      );
  }
}
