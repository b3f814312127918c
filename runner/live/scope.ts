import { runLabel } from '../../helpers/harness/live/journal.js';
import type { Scope } from '../../helpers/harness/recorder.js';
import type { KindName } from '../../helpers/history/facts.js';
import { keyOf, type KubeObject } from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import {
  daemonSetKey,
  machineSetLabel,
  nodeRoleLabel,
  operatorName,
  osLabel,
  privateKeySecret,
  userDataSecret,
  windowsMachineLabel,
} from '../../helpers/openshift/names.js';
import { ownPoolName } from '../../helpers/world/live/own-pool.js';
import type { LiveScenario } from '../../helpers/world/scenario.js';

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
