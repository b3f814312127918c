import { ignoreNotFound, type KubeClient } from '../kube/client.js';
import * as kinds from '../kube/kinds.js';
import {
  daemonSetKey,
  operatorName,
  operatorNamespace,
  proxyName,
  windowsMachineLabel,
  windowsNamespace,
} from '../kube/names.js';
import type * as api from '../kube/objects.js';
import { selects } from '../kube/selectors.js';
import { controllerRestarts } from './controller-pods.js';

/** A live cluster before anything is done to it. */
export interface Survey {
  kubernetesVersion: string;
  clusterVersion?: api.ClusterVersion;
  operator?: api.ClusterOperator;
  proxy?: api.Proxy;
  pools: api.Pool[];
  nodes: api.Node[];
  machineSets: api.MachineSet[];
  windowsMachines: api.Machine[];
  /** Entries of the Windows operator's list of bring-your-own hosts. */
  ownWindowsHosts: string[];
  daemonImage?: string;
  seesControllerPod: boolean;
  /** The source commit that the controller stamps its rendered configs with. */
  commit?: string;
}

export const isTrue = (object: { status?: { conditions?: api.Condition[] } } | undefined, type: string): boolean =>
  object?.status?.conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;

/** It only reads. */
export async function survey(client: KubeClient): Promise<Survey> {
  const all = async <T extends api.KubeObject>(kind: kinds.Kind<T>, query?: Record<string, string>): Promise<T[]> =>
    (await client.list(kind, query).catch(ignoreNotFound))?.items ?? [];
  const pools = await all(kinds.pools);
  const config = pools[0]?.spec.configuration?.name;
  const rendered = config ? await client.find(kinds.machineConfigs, config) : undefined;
  return {
    kubernetesVersion: (await client.send<{ gitVersion: string }>('GET', '/version')).gitVersion,
    clusterVersion: await client.find(kinds.clusterVersions, 'version'),
    operator: await client.find(kinds.clusterOperators, operatorName),
    proxy: await client.find(kinds.proxies, proxyName),
    pools,
    nodes: await all(kinds.nodes),
    machineSets: await all(kinds.machineSets),
    windowsMachines: (await all(kinds.machines)).filter(({ metadata }) =>
      selects({ matchLabels: windowsMachineLabel }, metadata.labels),
    ),
    ownWindowsHosts: Object.keys(
      (await client.find(kinds.configMaps, `${windowsNamespace}/windows-instances`))?.data ?? {},
    ),
    daemonImage: (await client.find(kinds.daemonSets, daemonSetKey))?.spec.template.spec.containers[0]?.image,
    seesControllerPod: (await all(kinds.pods, { fieldSelector: `metadata.namespace=${operatorNamespace}` })).some(
      (pod) => controllerRestarts(pod) !== undefined,
    ),
    commit: rendered?.metadata.annotations?.['machineconfiguration.openshift.io/generated-by-controller-version'],
  };
}
