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
  metadata: { resourceVersion: string; continue?: string; remainingItemCount?: number };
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

export interface AppsObject extends KubeObject {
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

/** `namespace/name`, or the bare name of a cluster-scoped object. */
export function keyOf({ metadata }: KubeObject): string {
  return metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}

export function versionOf(object: { metadata: { resourceVersion?: string } }): number {
  return Number(object.metadata.resourceVersion);
}

/** The time now, as a Lease wants it. */
export const microTime = (): string => new Date().toISOString().replace('Z', '000Z');

export const isTrue = (object: { status?: { conditions?: Condition[] } } | undefined, type: string): boolean =>
  object?.status?.conditions?.some((condition) => condition.type === type && condition.status === 'True') ?? false;
