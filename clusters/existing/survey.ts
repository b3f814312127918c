import { controllerRestarts } from '../../helpers/harness/live/controller-pods.js';
import { ignoreNotFound, type KubeClient } from '../../helpers/kube/client.js';
import * as kinds from '../../helpers/kube/kinds.js';
import type * as api from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import { kubernetesVersion, servedResources } from '../../helpers/kube/typed.js';
import * as openshiftKinds from '../../helpers/openshift/kinds.js';
import {
  daemonSetKey,
  operatorName,
  operatorNamespace,
  proxyName,
  windowsMachineLabel,
  windowsNamespace,
} from '../../helpers/openshift/names.js';
import type * as openshift from '../../helpers/openshift/objects.js';

/** A live cluster before anything is done to it. */
export interface Survey {
  kubernetesVersion: string;
  clusterVersion?: openshift.ClusterVersion;
  operator?: openshift.ClusterOperator;
  proxy?: openshift.Proxy;
  pools: openshift.Pool[];
  nodes: api.Node[];
  machineSets: openshift.MachineSet[];
  windowsMachines: openshift.Machine[];
  /** Entries of the Windows operator's list of bring-your-own hosts. */
  ownWindowsHosts: string[];
  daemonImage?: string;
  seesControllerPod: boolean;
  /** OpenShift does from 4.17. */
  servesAdmissionPolicies?: boolean;
  /** The source commit that the controller stamps its rendered configs with. */
  commit?: string;
}

/** It only reads. */
export async function survey(client: KubeClient): Promise<Survey> {
  const all = async <T extends api.KubeObject>(kind: kinds.Kind<T>, query?: Record<string, string>): Promise<T[]> =>
    (await client.list(kind, query).catch(ignoreNotFound))?.items ?? [];
  const pools = await all(openshiftKinds.pools);
  const config = pools[0]?.spec.configuration?.name;
  const rendered = config ? await client.find(openshiftKinds.machineConfigs, config) : undefined;
  return {
    kubernetesVersion: await kubernetesVersion(client.connection),
    clusterVersion: await client.find(openshiftKinds.clusterVersions, 'version'),
    operator: await client.find(openshiftKinds.clusterOperators, operatorName),
    proxy: await client.find(openshiftKinds.proxies, proxyName),
    pools,
    nodes: await all(kinds.nodes),
    machineSets: await all(openshiftKinds.machineSets),
    windowsMachines: (await all(openshiftKinds.machines)).filter(({ metadata }) =>
      selects({ matchLabels: windowsMachineLabel }, metadata.labels),
    ),
    ownWindowsHosts: Object.keys(
      (await client.find(kinds.configMaps, `${windowsNamespace}/windows-instances`))?.data ?? {},
    ),
    daemonImage: (await client.find(kinds.daemonSets, daemonSetKey))?.spec.template.spec.containers[0]?.image,
    seesControllerPod: (await all(kinds.pods, { fieldSelector: `metadata.namespace=${operatorNamespace}` })).some(
      (pod) => controllerRestarts(pod) !== undefined,
    ),
    servesAdmissionPolicies: (await servedResources(client.connection, kinds.admissionPolicies.apiVersion)).some(
      ({ name }) => name === kinds.admissionPolicies.plural,
    ),
    commit: rendered?.metadata.annotations?.['machineconfiguration.openshift.io/generated-by-controller-version'],
  };
}
