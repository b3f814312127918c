// The objects that every scenario starts from. A target file's objects are merged over them.
import { applyObject } from '../kube/apply.js';
import type { KubeClient } from '../kube/client.js';
import { type Kind, namespaces } from '../kube/kinds.js';
import type { AnyObject, KubeObject } from '../kube/objects.js';
import { administratorLabel } from '../openshift/config-model.js';
import { controllerConfigs, machineConfigs, pools, proxies } from '../openshift/kinds.js';
import {
  configRoleLabel,
  controllerConfigName,
  machineNamespace,
  nodeRoleLabel,
  operatorNamespace,
  proxyName,
  windowsNamespace,
} from '../openshift/names.js';
import type { MachineConfig, Pool } from '../openshift/objects.js';
import { isCustomPool } from '../openshift/pools.js';
import { messageOf } from '../system/setup-error.js';

export const workloadNamespace = 'nlc-workloads';
export const baselineNamespaces = [workloadNamespace, operatorNamespace, machineNamespace, windowsNamespace];

/** Image references are data: nothing pulls them. */
export const image = (name: string): string =>
  `registry.invalid/${name}@sha256:${Buffer.from(name).toString('hex').padEnd(64, '0')}`;

const placeholder = Buffer.from('placeholder\n').toString('base64');

const sshKeys = {
  ignition: { version: '3.2.0' },
  passwd: { users: [{ name: 'core', sshAuthorizedKeys: ['ssh-ed25519 AAAA nlc'] }] },
};

const proxy = { metadata: { name: proxyName }, spec: {} };

const controllerConfig = {
  metadata: { name: controllerConfigName },
  spec: {
    additionalTrustBundle: null,
    baseOSContainerImage: image('os'),
    cloudProviderCAData: null,
    cloudProviderConfig: '',
    clusterDNSIP: '172.30.0.10',
    dns: null,
    images: {},
    infra: {
      apiVersion: 'config.openshift.io/v1',
      kind: 'Infrastructure',
      spec: {},
      status: {
        apiServerInternalURI: 'https://api-int.cluster.invalid:6443',
        controlPlaneTopology: 'HighlyAvailable',
        infrastructureTopology: 'HighlyAvailable',
        platformStatus: { type: 'None' },
      },
    },
    ipFamilies: 'IPv4',
    kubeAPIServerServingCAData: placeholder,
    network: null,
    proxy: null,
    releaseImage: image('release'),
    rootCAData: placeholder,
  },
};

export function poolObject(name: string): Pool {
  const builtIn = !isCustomPool(name);
  return {
    metadata: {
      name,
      labels: {
        [`pools.operator.machineconfiguration.openshift.io/${name}`]: '',
        ...(builtIn && { 'machineconfiguration.openshift.io/mco-built-in': '' }),
        ...(name === 'master' && { 'operator.machineconfiguration.openshift.io/required-for-upgrade': '' }),
      },
    },
    spec: {
      nodeSelector: { matchLabels: { [nodeRoleLabel(name)]: '' } },
      machineConfigSelector: builtIn
        ? { matchLabels: { [configRoleLabel]: name } }
        : { matchExpressions: [{ key: configRoleLabel, operator: 'In', values: ['worker', name] }] },
    },
  };
}

export function configObject(name: string, role: string, spec: MachineConfig['spec']): MachineConfig {
  const config = { ignition: { version: '3.2.0' }, ...spec.config };
  return { metadata: { name, labels: { ...administratorLabel, [configRoleLabel]: role } }, spec: { ...spec, config } };
}

export function fileSpec(path: string, text: string): MachineConfig['spec'] {
  const file = { path, mode: 0o644, overwrite: true, contents: { source: `data:,${encodeURIComponent(text)}` } };
  return { config: { ignition: { version: '3.2.0' }, storage: { files: [file] } } };
}

export async function createBaseline(client: KubeClient, additions: AnyObject[] = []): Promise<void> {
  const apply = (kind: Kind, object: KubeObject): Promise<void> => applyObject(client, object, kind);
  await Promise.all([
    ...baselineNamespaces.map((name) => apply(namespaces, { metadata: { name } })),
    apply(controllerConfigs, controllerConfig),
    apply(proxies, proxy),
    ...['master', 'worker'].flatMap((role) => [
      apply(pools, poolObject(role)),
      apply(machineConfigs, configObject(`99-nlc-${role}-ssh`, role, { config: sshKeys })),
      apply(machineConfigs, configObject(`00-nlc-${role}`, role, fileSpec('/etc/nlc/role', role))),
    ]),
  ]);
  await addObjects(client, additions);
}

export async function addObjects(client: KubeClient, additions: AnyObject[]): Promise<void> {
  for (const object of additions) {
    await applyObject(client, object).catch((error: unknown) => {
      throw new Error(`the target's ${object.kind} ${object.metadata.name} could not be created: ${messageOf(error)}`);
    });
  }
}
