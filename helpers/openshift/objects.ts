// OpenShift's objects as they are on the wire.
import type { Address, Condition, KubeObject, Labels, LabelSelector, Taint } from '../kube/objects.js';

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
    configuration?: { name?: string; source?: { name?: string }[] | null };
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
