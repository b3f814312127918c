import { runLabel } from '../../helpers/harness/live/journal.js';
import type { Scope } from '../../helpers/harness/recorder.js';
import type { KindName } from '../../helpers/history/facts.js';
import { keyOf, type KubeObject } from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import {
  configRoleLabel,
  daemonSetKey,
  machineSetLabel,
  nodeRoleLabel,
  operatorName,
  operatorNamespace,
  osLabel,
  privateKeySecret,
  userDataSecret,
  windowsMachineLabel,
} from '../../helpers/openshift/names.js';
import { suiteOf } from '../../helpers/verdicts/requirement.js';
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

const byKey = (key: string): Record<string, string> => {
  const [namespace, name] = key.split('/');
  return { fieldSelector: `metadata.namespace=${namespace},metadata.name=${name}` };
};

/** What a scenario records. The rest of the cluster is not the run's to judge, and the bulk of it is not even read. */
export function scopeOf({ consent, judges }: LiveScenario, run: string): Scope {
  if (consent === 'key') {
    return {
      keeps: {
        Node: labelled(osLabel, 'windows'),
        Machine: ({ metadata }) => selects({ matchLabels: windowsMachineLabel }, metadata.labels),
        MachineSet: everyOne,
        Secret: named(privateKeySecret, userDataSecret),
      },
      queries: { Secret: [byKey(privateKeySecret), byKey(userDataSecret)] },
      steady: ['MachineSet', 'Secret'],
    };
  }
  const pool = ownPoolName(run);
  const [isOurs, ours] = [labelled(runLabel, run), { labelSelector: `${runLabel}=${run}` }];
  const readsRendered = judges.some(({ id }) => suiteOf(id) === 'config');
  const isRendered = ({ metadata }: KubeObject): boolean =>
    readsRendered && metadata.name.startsWith(`rendered-${pool}-`);
  const own: Keeps = {
    Node: labelled(nodeRoleLabel(pool), ''),
    MachineConfigPool: named(pool),
    MachineConfig: (config) => isOurs(config) || labelled(configRoleLabel, pool)(config) || isRendered(config),
    Machine: labelled(machineSetLabel, pool),
    Pod: isOurs,
    PodDisruptionBudget: isOurs,
  };
  const ofProxy: Keeps = {
    MachineConfigPool: named(pool, 'master'),
    Proxy: everyOne,
    ControllerConfig: everyOne,
    DaemonSet: named(daemonSetKey),
    ClusterOperator: named(operatorName),
  };
  const keeps = consent ? { ...own, ...ofProxy } : own;
  return {
    keeps,
    queries: {
      // The operator's pods show its restarts, and have its logs.
      Pod: [ours, { fieldSelector: `metadata.namespace=${operatorNamespace}`, labelSelector: `!${runLabel}` }],
      PodDisruptionBudget: ours,
      // Rendered configs have no role, and there can be hundreds.
      MachineConfig: readsRendered ? {} : { labelSelector: configRoleLabel },
      DaemonSet: byKey(daemonSetKey),
    },
    // All else that is kept has a fixed name, or is made by the run itself.
    steady: (Object.keys(keeps) as KindName[]).filter((kind) => kind !== 'Node'),
  };
}

/** Every requirement that an observation judges reads Nodes, and none reads the optional kinds. */
export function observedScope(optional: KindName[]): Scope {
  const besideNodes: KindName[] = ['Pod', 'MachineConfigPool', ...optional];
  return {
    keeps: Object.fromEntries(['Node', ...besideNodes].map((kind) => [kind, everyOne] as const)),
    steady: optional,
    outlastsGaps: besideNodes,
  };
}
