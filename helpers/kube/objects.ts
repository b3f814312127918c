// Objects as they are on the wire. client-node's models hold Dates and drop unknown fields, so only their
// timestamp-free parts are reused.
import type { V1LabelSelector, V1OwnerReference, V1PodSpec } from '@kubernetes/client-node';

export type Labels = Record<string, string>;
export type LabelSelector = V1LabelSelector;

export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: string[];
  ownerReferences?: V1OwnerReference[];
  managedFields?: { manager: string; fieldsV1?: unknown }[];
}

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

/** An object of a kind that the project only passes along. */
export type AnyObject = KubeObject & Record<string, unknown>;

export interface KubeList<T> {
  metadata: { resourceVersion: string };
  items: T[];
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  lastHeartbeatTime?: string;
}

export interface Taint {
  key: string;
  effect: string;
  value?: string;
}

export interface Address {
  type: string;
  address: string;
}

export interface Node extends KubeObject {
  spec?: { unschedulable?: boolean; taints?: Taint[]; providerID?: string };
  status?: { conditions?: Condition[]; addresses?: Address[]; nodeInfo?: { bootID?: string }; capacity?: Labels };
}

export interface Pod extends KubeObject {
  spec: V1PodSpec;
  status?: { phase?: string; conditions?: Condition[]; containerStatuses?: { name: string; restartCount: number }[] };
}

export interface DisruptionBudget extends KubeObject {
  spec: { minAvailable?: number | string; selector: LabelSelector };
  status?: { observedGeneration?: number; disruptionsAllowed?: number; disruptedPods?: Record<string, string> };
}

export interface Workload extends KubeObject {
  spec: { replicas?: number; selector: LabelSelector; template: { metadata: { labels: Labels }; spec: V1PodSpec } };
  status?: { observedGeneration?: number };
}

export interface Secret extends KubeObject {
  type?: string;
  data?: Record<string, string>;
  stringData?: Record<string, string>;
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export interface Lease extends KubeObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string };
}

export interface ClusterVersion extends KubeObject {
  spec: object;
  status?: { desired?: { version?: string }; conditions?: Condition[] };
}

export interface PoolStatus {
  observedGeneration?: number;
  configuration?: { name?: string };
  machineCount?: number;
  updatedMachineCount?: number;
  readyMachineCount?: number;
  unavailableMachineCount?: number;
  degradedMachineCount?: number;
  conditions?: Condition[];
}

export interface Pool extends KubeObject {
  spec: {
    nodeSelector?: LabelSelector;
    machineConfigSelector?: LabelSelector;
    paused?: boolean;
    maxUnavailable?: number | string;
    configuration?: { name?: string };
  };
  status?: PoolStatus;
}

export interface IgnitionFile {
  path: string;
  mode?: number;
  overwrite?: boolean;
  contents?: { source?: string; compression?: string };
}

export interface IgnitionUnit {
  name: string;
  enabled?: boolean;
  mask?: boolean;
  contents?: string;
  dropins?: { name: string; contents?: string }[];
}

export interface Ignition {
  ignition: { version: string };
  storage?: { files?: IgnitionFile[] };
  systemd?: { units?: IgnitionUnit[] };
  passwd?: { users?: { name: string; sshAuthorizedKeys?: string[] }[] };
}

export interface MachineConfig extends KubeObject {
  spec: { config?: Ignition | null; kernelArguments?: string[] | null; osImageURL?: string };
}

export interface ProxySettings {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
}

export interface ControllerConfig extends KubeObject {
  spec: { proxy?: ProxySettings | null; baseOSContainerImage?: string } & Record<string, unknown>;
}

export interface Proxy extends KubeObject {
  spec: ProxySettings;
  status?: ProxySettings;
}

export interface ClusterOperator extends KubeObject {
  spec: object;
  status?: { conditions?: Condition[] };
}

export interface Machine extends KubeObject {
  spec: {
    providerID?: string;
    providerSpec?: { value?: { cloud?: string } };
    metadata?: { labels?: Labels; annotations?: Labels };
    taints?: Taint[];
    lifecycleHooks?: Partial<Record<'preDrain' | 'preTerminate', { name: string; owner: string }[]>>;
  };
  status?: {
    phase?: string;
    errorReason?: string;
    addresses?: Address[];
    nodeRef?: { kind: string; name: string; uid?: string };
    conditions?: Condition[];
  };
}

export interface MachineSet extends KubeObject {
  spec: {
    replicas?: number;
    deletePolicy?: 'Random' | 'Newest' | 'Oldest';
    selector: LabelSelector;
    template: { metadata: { labels: Labels }; spec: Machine['spec'] };
  };
  status?: { replicas?: number; readyReplicas?: number };
}

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf({ metadata }: KubeObject): string {
  return metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

export function versionOf(object: { metadata: { resourceVersion?: string } }): number {
  return Number(object.metadata.resourceVersion);
}

/** The time now, as a Lease wants it. */
export const microTime = (): string => new Date().toISOString().replace('Z', '000Z');
