import type { KindName } from '../history/facts.js';
import type { Scope } from '../history/recorder.js';
import {
  daemonSetKey,
  machineSetLabel,
  nodeRoleLabel,
  operatorName,
  osLabel,
  privateKeySecret,
  userDataSecret,
  windowsMachineLabel,
} from '../kube/names.js';
import { keyOf, type KubeObject } from '../kube/objects.js';
import { selects } from '../kube/selectors.js';
import type { Instruments } from '../scenario/instruments.js';
import type { Requirement } from '../verdicts/requirement.js';
import { runLabel } from './journal.js';
import type { LiveProxy } from './live-proxy.js';
import { type OwnPool, ownPoolName } from './own-pool.js';
import type { Refusals } from './refusals.js';

export interface LiveWorld {
  instruments: Instruments;
  pool: OwnPool;
  refusals: Refusals;
  proxy: LiveProxy;
  /** The user's own. */
  proxyUrls: string[];
  privateKey: string;
  settle: () => Promise<void>;
}

/** A scenario that is safe on a live cluster. One with a consent reaches beyond the run's own pool. */
export interface LiveScenario {
  id: string;
  title: string;
  judges: Requirement[];
  consent?: 'proxy' | 'key';
  run(world: LiveWorld): Promise<void>;
}

type Keeps = Partial<Record<KindName, (object: KubeObject) => boolean>>;

const named =
  (...keys: string[]) =>
  (object: KubeObject): boolean =>
    keys.includes(keyOf(object));
const labelled =
  (label: string, value: string) =>
  ({ metadata }: KubeObject): boolean =>
    metadata.labels?.[label] === value;
export const everyOne = (): boolean => true;

/** What a scenario records. The rest of the cluster is not the run's to judge. */
export function scopeOf({ consent }: LiveScenario, run: string): Scope {
  const pool = ownPoolName(run);
  const own: Keeps = {
    Node: labelled(nodeRoleLabel(pool), ''),
    MachineConfigPool: named(pool),
    MachineConfig: labelled(runLabel, run),
    Machine: labelled(machineSetLabel, pool),
    Pod: labelled(runLabel, run),
    PodDisruptionBudget: labelled(runLabel, run),
  };
  if (!consent) return { keeps: own };
  if (consent === 'proxy') {
    return {
      keeps: {
        ...own,
        MachineConfigPool: named(pool, 'master'),
        Proxy: everyOne,
        ControllerConfig: everyOne,
        DaemonSet: named(daemonSetKey),
        ClusterOperator: named(operatorName),
      },
    };
  }
  return {
    keeps: {
      Node: labelled(osLabel, 'windows'),
      Machine: ({ metadata }) => selects({ matchLabels: windowsMachineLabel }, metadata.labels),
      MachineSet: everyOne,
      Secret: named(privateKeySecret, userDataSecret),
    },
    queries: { Secret: { fieldSelector: 'type=Opaque' } },
  };
}
