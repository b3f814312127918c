// What a Machine's providerSpec says of its platform and its cost. Each platform has fields of its own.
import type { Machine } from './objects.js';

interface ProviderFields {
  kind?: string;
  userDataSecret?: { name?: string };
  /** Bare metal. */
  userData?: { name?: string };
  hostSelector?: unknown;
  /** vSphere. */
  template?: unknown;
  workspace?: unknown;
  /** Nutanix. */
  vcpuSockets?: unknown;
  /** AWS. */
  instanceType?: unknown;
  spotMarketOptions?: unknown;
  marketType?: string;
  /** Azure. */
  vmSize?: unknown;
  spotVMOptions?: unknown;
  /** GCP. */
  machineType?: unknown;
  preemptible?: boolean;
  provisioningModel?: string;
  deletionProtection?: boolean;
  /** GCP and Nutanix. */
  gpus?: unknown[];
  /** OpenStack. */
  flavor?: unknown;
}

type Spec = Machine['spec'];

const fieldsOf = (spec: Spec): ProviderFields => (spec.providerSpec?.value ?? {}) as ProviderFields;

/** Such as `AWS` or `VSphere`. The `kind` may be left out, so the platforms that need care are also known by a field. */
export function platformOf(spec: Spec): string | undefined {
  const { kind, hostSelector, template, workspace, vcpuSockets } = fieldsOf(spec);
  if (kind) return kind.replace(/(Machine)?Provider(Spec|Config)$/, '');
  return hostSelector ? 'BareMetal' : (template ?? workspace) ? 'VSphere' : vcpuSockets ? 'Nutanix' : undefined;
}

export function sizeOf(spec: Spec): string | undefined {
  const { instanceType, vmSize, machineType, flavor } = fieldsOf(spec);
  return [instanceType, vmSize, machineType, flavor].find((size) => typeof size === 'string');
}

/** The cloud may take such an instance back at any time. */
export function isSpot(spec: Spec): boolean {
  const { spotMarketOptions, spotVMOptions, preemptible, marketType, provisioningModel } = fieldsOf(spec);
  return Boolean(spotMarketOptions ?? spotVMOptions ?? preemptible) || [marketType, provisioningModel].includes('Spot');
}

export const asksForGpus = (spec: Spec): boolean => (fieldsOf(spec).gpus?.length ?? 0) > 0;

export const isProtectedFromDeletion = (spec: Spec): boolean => fieldsOf(spec).deletionProtection === true;

/** The name of the Secret that an instance boots with. */
export function userDataOf(spec: Spec): string | undefined {
  const { userDataSecret, userData } = fieldsOf(spec);
  return (userDataSecret ?? userData)?.name;
}
