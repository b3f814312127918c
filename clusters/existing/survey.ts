import { controllerRestarts } from '../../helpers/harness/live/controller-pods.js';
import { hasStatus, type KubeClient } from '../../helpers/kube/client.js';
import * as kinds from '../../helpers/kube/kinds.js';
import type * as api from '../../helpers/kube/objects.js';
import { selects } from '../../helpers/kube/selectors.js';
import { openRequest } from '../../helpers/kube/transport.js';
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

/** What any reader can learn of a live cluster. */
export interface Overview {
  kubernetesVersion: string;
  clusterVersion?: openshift.ClusterVersion;
  pools: openshift.Pool[];
  nodes: api.Node[];
  /** The source commit that OpenShift's controller stamps its rendered configs with. */
  commit?: string;
}

/** A live cluster before anything is done to it. */
export interface Survey extends Overview {
  operator?: openshift.ClusterOperator;
  proxy?: openshift.Proxy;
  machineSets: openshift.MachineSet[];
  /** Of every kind. */
  machines?: openshift.Machine[];
  windowsMachines: openshift.Machine[];
  /** Entries of the Windows operator's list of bring-your-own hosts. */
  ownWindowsHosts: string[];
  daemonImage?: string;
  seesControllerPod: boolean;
  /** OpenShift does from 4.17. */
  servesAdmissionPolicies?: boolean;
}

function ignoreForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
}

/** What only names the implementation is left out when the account may not read it, as `cluster-reader` a MachineConfig. */
export async function overview(client: KubeClient): Promise<Overview> {
  const pools = await client.all(openshiftKinds.pools);
  const config = pools[0]?.spec.configuration?.name;
  const rendered = config ? await client.find(openshiftKinds.machineConfigs, config).catch(ignoreForbidden) : undefined;
  return {
    kubernetesVersion: await kubernetesVersion(client.connection),
    clusterVersion: await client.find(openshiftKinds.clusterVersions, 'version').catch(ignoreForbidden),
    pools,
    nodes: await client.all(kinds.nodes),
    commit: rendered?.metadata.annotations?.['machineconfiguration.openshift.io/generated-by-controller-version'],
  };
}

/** It only reads. */
export async function survey(client: KubeClient): Promise<Survey> {
  const machines = await client.all(openshiftKinds.machines);
  const operatorPods = await client.all(kinds.pods, { fieldSelector: `metadata.namespace=${operatorNamespace}` });
  const admission = await servedResources(client.connection, kinds.admissionPolicies.apiVersion);
  return {
    ...(await overview(client)),
    operator: await client.find(openshiftKinds.clusterOperators, operatorName),
    proxy: await client.find(openshiftKinds.proxies, proxyName),
    machineSets: await client.all(openshiftKinds.machineSets),
    machines,
    windowsMachines: machines.filter(({ metadata }) => selects({ matchLabels: windowsMachineLabel }, metadata.labels)),
    ownWindowsHosts: Object.keys(
      (await client.find(kinds.configMaps, `${windowsNamespace}/windows-instances`))?.data ?? {},
    ),
    daemonImage: (await client.find(kinds.daemonSets, daemonSetKey))?.spec.template.spec.containers[0]?.image,
    seesControllerPod: operatorPods.some((pod) => controllerRestarts(pod) !== undefined),
    servesAdmissionPolicies: admission.some(({ name }) => name === kinds.admissionPolicies.plural),
  };
}

/** Whether the account may list and watch a kind. It tries, since an access review would be a write. */
export async function accessTo(client: KubeClient, kind: kinds.Kind): Promise<'granted' | 'forbidden' | 'not served'> {
  try {
    const { resourceVersion } = (await client.listMetadata(kind, { limit: '1' })).metadata;
    const path = `${kinds.collectionPath(kind)}?watch=true&timeoutSeconds=1&resourceVersion=${resourceVersion}`;
    const response = await openRequest(client.connection, { method: 'GET', path });
    response.destroy();
    return response.statusCode === 403 ? 'forbidden' : 'granted';
  } catch (error) {
    if (!hasStatus(error, 403, 404)) throw error;
    return hasStatus(error, 403) ? 'forbidden' : 'not served';
  }
}
