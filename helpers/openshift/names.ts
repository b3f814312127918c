const prefix = 'machineconfiguration.openshift.io/';

export const annotation = {
  currentConfig: `${prefix}currentConfig`,
  desiredConfig: `${prefix}desiredConfig`,
  state: `${prefix}state`,
  reason: `${prefix}reason`,
  desiredDrain: `${prefix}desiredDrain`,
  lastAppliedDrain: `${prefix}lastAppliedDrain`,
} as const;

export const imageAnnotation = {
  currentImage: `${prefix}currentImage`,
  desiredImage: `${prefix}desiredImage`,
} as const;

export type NodeAnnotations = Partial<Record<keyof typeof annotation, string>>;

/** Spells out the short names of `annotation`. */
export function annotations(values: NodeAnnotations): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [annotation[name as keyof NodeAnnotations], value]),
  );
}

/** The reverse of `annotations`. */
export function readAnnotations(all: Record<string, string> = {}): NodeAnnotations {
  return Object.fromEntries(Object.entries(annotation).flatMap(([name, key]) => (all[key] ? [[name, all[key]]] : [])));
}

export const mirrorPodAnnotation = 'kubernetes.io/config.mirror';
export const configRoleLabel = `${prefix}role`;
export const osLabel = 'kubernetes.io/os';
export const nodeRoleLabel = (role: string): string => `node-role.kubernetes.io/${role}`;

export const controllerConfigName = 'machine-config-controller';
export const operatorNamespace = 'openshift-machine-config-operator';

export const initialAnnotationsPath = '/etc/machine-config-daemon/node-annotations.json';

export const machineNamespace = 'openshift-machine-api';
export const machineSetLabel = 'machine.openshift.io/cluster-api-machineset';
export const machineClusterLabel = 'machine.openshift.io/cluster-api-cluster';
export const machineFinalizer = 'machine.machine.openshift.io';
export const machineAnnotation = {
  machine: 'machine.openshift.io/machine',
  delete: 'machine.openshift.io/delete-machine',
  oldDelete: 'machine.openshift.io/cluster-api-delete-machine',
  excludeDraining: 'machine.openshift.io/exclude-node-draining',
} as const;

export const proxyName = 'cluster';
export const operatorName = 'machine-config';
export const daemonName = 'machine-config-daemon';
export const daemonSetKey = `${operatorNamespace}/${daemonName}`;
export const controllerName = 'machine-config-controller';
export const deploymentKey = `${operatorNamespace}/${controllerName}`;

export const windowsNamespace = 'openshift-windows-machine-config-operator';
export const privateKeySecret = `${windowsNamespace}/cloud-private-key`;
export const userDataSecret = `${machineNamespace}/windows-user-data`;
export const windowsMachineLabel = { 'machine.openshift.io/os-id': 'Windows' };
export const windowsAnnotation = {
  version: 'windowsmachineconfig.openshift.io/version',
  keyHash: 'windowsmachineconfig.openshift.io/pub-key-hash',
} as const;
