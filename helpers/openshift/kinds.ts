import { clusterKind, type Kind, namespacedKind } from '../kube/kinds.js';
import type * as api from './objects.js';

const machineConfiguration = 'machineconfiguration.openshift.io/v1';

export const clusterVersions = clusterKind<api.ClusterVersion>('config.openshift.io/v1', 'ClusterVersion');
export const pools = clusterKind<api.Pool>(machineConfiguration, 'MachineConfigPool');
export const machineConfigs = clusterKind<api.MachineConfig>(machineConfiguration, 'MachineConfig');
export const controllerConfigs = clusterKind<api.ControllerConfig>(machineConfiguration, 'ControllerConfig');
export const proxies = clusterKind<api.Proxy>('config.openshift.io/v1', 'Proxy', 'proxies');
export const clusterOperators = clusterKind<api.ClusterOperator>('config.openshift.io/v1', 'ClusterOperator');
export const machines = namespacedKind<api.Machine>('machine.openshift.io/v1beta1', 'Machine');
export const machineSets = namespacedKind<api.MachineSet>('machine.openshift.io/v1beta1', 'MachineSet');

/** The custom kinds of the protocol. Every simulated cluster serves them. */
export const protocolKinds: Kind[] = [
  pools,
  machineConfigs,
  controllerConfigs,
  proxies,
  clusterOperators,
  machines,
  machineSets,
];
