import type { Facts, KindName } from '../history/facts.js';
import type { Secrets } from '../history/secrets.js';
import * as kinds from '../kube/kinds.js';
import type * as api from '../kube/objects.js';
import { selects } from '../kube/selectors.js';
import { configFacts } from './config-facts.js';
import * as openshiftKinds from './kinds.js';
import {
  controllerName,
  daemonName,
  imageAnnotation,
  machineAnnotation,
  mirrorPodAnnotation,
  readAnnotations,
  windowsAnnotation,
  windowsMachineLabel,
} from './names.js';
import type * as openshift from './objects.js';
import { proxyFacts } from './proxy-facts.js';
import { secretFacts } from './secret-facts.js';

const longestMessage = 1000;

export interface RecordedKind<K extends KindName = KindName> {
  kind: kinds.Kind;
  extract(object: api.KubeObject, secrets: Secrets): Facts<K>;
}

function recorded<K extends KindName, T extends api.KubeObject>(
  kind: kinds.Kind<T>,
  extract: (object: T, secrets: Secrets) => Facts<K>,
): RecordedKind<K> {
  return { kind, extract };
}

function conditionOf(object: { status?: { conditions?: api.Condition[] } }, type: string): string | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type)?.status;
}

function reasonOf(object: { status?: { conditions?: api.Condition[] } }, type: string): string | undefined {
  return object.status?.conditions?.find((condition) => condition.type === type)?.reason || undefined;
}

function degradedMessage({ status }: openshift.Pool): string | undefined {
  const messages = (status?.conditions ?? [])
    .filter((condition) => /^(Node)?Degraded$/.test(condition.type) && condition.status === 'True')
    .flatMap(({ message }) => (message ? [message.slice(0, longestMessage)] : []));
  return [...new Set(messages)].join('; ') || undefined;
}

function podType({ metadata }: api.Pod): Facts<'Pod'>['type'] {
  if (metadata.annotations?.[mirrorPodAnnotation] !== undefined) return 'mirror';
  return metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet') ? 'daemonset' : 'workload';
}

function proxyInEnvironment({ spec }: api.AppsObject, container = daemonName): openshift.ProxySettings {
  const { containers } = spec.template.spec;
  const { env = [] } = containers.find(({ name }) => name === container) ?? containers[0] ?? {};
  const [httpProxy, httpsProxy, noProxy] = ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY'].map((wanted) => {
    const variable = env.findLast(({ name }) => name === wanted);
    return variable && (variable.value ?? '');
  });
  return { httpProxy, httpsProxy, noProxy };
}

export const recordedKinds: { [K in KindName]: RecordedKind<K> } = {
  Node: recorded(kinds.nodes, (node) => ({
    labels: node.metadata.labels ?? {},
    ready: conditionOf(node, 'Ready') === 'True',
    unschedulable: node.spec?.unschedulable === true,
    taints: (node.spec?.taints ?? []).map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`),
    ...readAnnotations(node.metadata.annotations),
    currentImage: node.metadata.annotations?.[imageAnnotation.currentImage] || undefined,
    desiredImage: node.metadata.annotations?.[imageAnnotation.desiredImage] || undefined,
    windowsVersion: node.metadata.annotations?.[windowsAnnotation.version],
    keyHash: node.metadata.annotations?.[windowsAnnotation.keyHash],
  })),
  Pod: recorded(kinds.pods, (pod) => ({
    node: pod.spec.nodeName,
    type: podType(pod),
    finished: pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed',
    terminating: pod.metadata.deletionTimestamp !== undefined,
    labels: pod.metadata.labels ?? {},
    graceSeconds: pod.spec.terminationGracePeriodSeconds,
    deletionGraceSeconds: pod.metadata.deletionGracePeriodSeconds,
  })),
  PodDisruptionBudget: recorded(kinds.budgets, (budget) => ({
    selector: budget.spec.selector,
    disruptionsAllowed: budget.status?.observedGeneration ? budget.status.disruptionsAllowed : undefined,
  })),
  MachineConfigPool: recorded(openshiftKinds.pools, (pool) => ({
    nodeSelector: pool.spec.nodeSelector ?? undefined,
    configSelector: pool.spec.machineConfigSelector ?? undefined,
    paused: pool.spec.paused === true,
    maxUnavailable: pool.spec.maxUnavailable ?? undefined,
    target: pool.spec.configuration?.name || undefined,
    sources: pool.spec.configuration?.source?.flatMap(({ name }) => name ?? []),
    current: pool.status?.configuration?.name || undefined,
    generation: pool.metadata.generation,
    observedGeneration: pool.status?.observedGeneration,
    // A typed client may leave a zero out.
    machineCount: pool.status && (pool.status.machineCount ?? 0),
    updatedMachineCount: pool.status && (pool.status.updatedMachineCount ?? 0),
    readyMachineCount: pool.status && (pool.status.readyMachineCount ?? 0),
    unavailableMachineCount: pool.status && (pool.status.unavailableMachineCount ?? 0),
    degradedMachineCount: pool.status && (pool.status.degradedMachineCount ?? 0),
    Updated: conditionOf(pool, 'Updated'),
    Updating: conditionOf(pool, 'Updating'),
    Degraded: conditionOf(pool, 'Degraded'),
    NodeDegraded: conditionOf(pool, 'NodeDegraded'),
    degradedMessage: degradedMessage(pool),
  })),
  MachineConfig: recorded(openshiftKinds.machineConfigs, configFacts),
  Proxy: recorded(openshiftKinds.proxies, ({ status }, secrets) => proxyFacts(status, secrets)),
  ControllerConfig: recorded(openshiftKinds.controllerConfigs, ({ spec }, secrets) => proxyFacts(spec.proxy, secrets)),
  DaemonSet: recorded(kinds.daemonSets, (daemonSet, secrets) => proxyFacts(proxyInEnvironment(daemonSet), secrets)),
  Deployment: recorded(kinds.deployments, (deployment, secrets) =>
    proxyFacts(proxyInEnvironment(deployment, controllerName), secrets),
  ),
  ClusterOperator: recorded(openshiftKinds.clusterOperators, (operator) => ({
    Available: conditionOf(operator, 'Available'),
    Degraded: conditionOf(operator, 'Degraded'),
    AvailableReason: reasonOf(operator, 'Available'),
    DegradedReason: reasonOf(operator, 'Degraded'),
  })),
  Machine: recorded(openshiftKinds.machines, ({ metadata, status }) => ({
    set: metadata.ownerReferences
      ?.filter(({ kind }) => kind === 'MachineSet')
      .map(({ name }) => `${metadata.namespace}/${name}`)[0],
    phase: status?.phase,
    node: status?.nodeRef?.name,
    deleting: metadata.deletionTimestamp !== undefined,
    windows: selects({ matchLabels: windowsMachineLabel }, metadata.labels),
    skipsDrain: metadata.annotations?.[machineAnnotation.excludeDraining] === undefined ? undefined : true,
  })),
  Secret: recorded(kinds.secrets, secretFacts),
  MachineSet: recorded(openshiftKinds.machineSets, ({ spec }) => ({ replicas: spec.replicas ?? 1 })),
};

const byResource = new Map(Object.entries(recordedKinds).map(([name, { kind }]) => [kind.plural, name as KindName]));

export function kindOfResource(resource: string): KindName | undefined {
  return byResource.get(resource);
}
