// What an implementation ships beside its program, as plain data.
import type { V1Container, V1PodTemplateSpec } from '@kubernetes/client-node';
import type { AnyObject } from '../../kube/objects.js';

export interface ShippedObject {
  file: string;
  object: AnyObject;
}

export const groupOf = ({ apiVersion = '' }: AnyObject): string => apiVersion.split('/').at(-2) ?? '';

/** Where a daemon from an image finds its host, unless a DaemonSet says. */
export const hostMount = '/host';

export const webhookPortVariable = 'port.webhook';

export interface UnpackedImage {
  /** The folder that holds its files. */
  root: string;
  /** The SHA-256 of its manifest, or of its config where an archive keeps no manifest. */
  digest: string;
  env: Record<string, string>;
  workingDir: string;
}

/** The Deployment or DaemonSet that a role is taken from. */
export interface Workload {
  file: string;
  kind: string;
  namespace: string;
  name: string;
  template: V1PodTemplateSpec;
  container: V1Container;
  mountsToken: boolean;
  /** The Secrets that it mounts to get a serving certificate. */
  issuedSecrets: string[];
}

/** A port of a Service that a webhook names. */
export interface ServedPort {
  /** `NAMESPACE/NAME` */
  service: string;
  port: number;
  /** Where the role listens. It is `${port.webhook}` when absent. */
  targetPort?: number;
}

/** What a role has of it. */
export interface Shipment {
  manifests?: ShippedObject[];
  /** `NAMESPACE/NAME`. A role with none has every right. */
  serviceAccount?: string;
  image?: UnpackedImage;
  workload?: Workload;
  serves?: ServedPort[];
  /** The folder in which it finds a certificate for those Services. */
  servingCertificate?: string;
  /** With two or more, its hand-over is judged. */
  replicas?: number;
}

/** Where a daemon that runs in a container finds its host's `/`, if it does. */
export function hostRootOf({ image, workload }: Shipment): string | undefined {
  if (!workload) return image && hostMount;
  const whole = (workload.template.spec?.volumes ?? []).filter(({ hostPath }) => hostPath?.path === '/');
  return workload.container.volumeMounts?.find(
    ({ name, subPath }) => !subPath && whole.some((volume) => volume.name === name),
  )?.mountPath;
}
