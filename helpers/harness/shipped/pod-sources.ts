// Where a kubelet gets the values of a container's variables and volumes.
import type { V1Container, V1DownwardAPIVolumeFile, V1ResourceFieldSelector } from '@kubernetes/client-node';
import type { KubeClient } from '../../kube/client.js';
import { configMaps, secrets } from '../../kube/kinds.js';
import type { Labels, Pod } from '../../kube/objects.js';
import type { Certificate } from '../../system/certificate.js';

export type Entries = Record<string, Buffer>;

export interface Reference {
  name?: string;
  optional?: boolean;
}

const decoded = (data: Labels = {}, encoding: BufferEncoding): Entries =>
  Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, encoding)]));

export const certificateFiles = ({ cert, key }: Certificate): Entries =>
  decoded({ 'tls.crt': cert, 'tls.key': key, 'ca.crt': cert }, 'utf8');

/** The API server has brought the quantity into its canonical form, which has a whole number. */
function amount(quantity: string): number {
  const [, digits, suffix = ''] = /^(\d+(?:e-?\d+)?)(\w*)$/.exec(quantity) ?? [];
  const power = 'num_kMGTPE'.indexOf((suffix[0] ?? '_').replace('K', 'k')) - 3;
  return Number(digits) * (suffix.endsWith('i') ? 1024 : 1000) ** power;
}

// A limit that is not set reads as all that the node has.
const nodeSize: Labels = { cpu: '16', memory: '64Gi', 'ephemeral-storage': '100Gi' };

export class PodSources {
  constructor(
    private readonly client: KubeClient,
    readonly pod: Pod,
    readonly container: V1Container,
    private readonly node: string,
    private readonly onSecret: (value: string) => void,
  ) {}

  async configMap(reference: Reference): Promise<Entries> {
    const found = await this.client.find(configMaps, this.keyOf(reference));
    if (!found) return this.missing('ConfigMap', reference);
    return { ...decoded(found.data, 'utf8'), ...decoded((found as { binaryData?: Labels }).binaryData, 'base64') };
  }

  async secret(reference: Reference): Promise<Entries> {
    const found = await this.client.find(secrets, this.keyOf(reference));
    if (!found) return this.missing('Secret', reference);
    const entries = decoded(found.data, 'base64');
    for (const value of Object.values(entries)) this.onSecret(value.toString());
    return entries;
  }

  /** Undefined only if the reference is optional. */
  pick(entries: Entries, key: string, reference: Reference): Buffer | undefined {
    if (Object.hasOwn(entries, key) || reference.optional) return entries[key];
    throw new Error(`${this.keyOf(reference)} has no key ${key}. Add it.`);
  }

  downward({ fieldRef, resourceFieldRef }: Omit<V1DownwardAPIVolumeFile, 'path'>): string {
    if (resourceFieldRef) return this.resource(resourceFieldRef);
    const { metadata, spec } = this.pod;
    const [, map, key] = /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/.exec(fieldRef?.fieldPath ?? '') ?? [];
    const entries = metadata[map as 'labels' | 'annotations'] ?? {};
    if (key !== undefined) return entries[key] ?? '';
    if (map)
      return Object.keys(entries)
        .sort()
        .map((name) => `${name}=${JSON.stringify(entries[name])}`)
        .join('\n');
    const fields: Record<string, string | undefined> = {
      'metadata.name': metadata.name,
      'metadata.namespace': metadata.namespace,
      'metadata.uid': metadata.uid,
      'spec.nodeName': this.node,
      'spec.serviceAccountName': spec.serviceAccountName,
    };
    // The API server admits no other paths but the addresses of the pod and its host.
    return fields[fieldRef?.fieldPath ?? ''] ?? '127.0.0.1';
  }

  private resource({ resource, divisor = '0', containerName = this.container.name }: V1ResourceFieldSelector): string {
    const [bound = '', name = ''] = resource.split('.');
    const { resources } = this.pod.spec.containers.find((container) => container.name === containerName) ?? {};
    const quantity = resources?.[bound as 'limits' | 'requests']?.[name] ?? (bound === 'limits' && nodeSize[name]);
    return String(Math.ceil(Number((amount(quantity || '0') / (amount(divisor) || 1)).toPrecision(15))));
  }

  private keyOf({ name }: Reference): string {
    return `${this.pod.metadata.namespace}/${name}`;
  }

  private missing(kind: string, reference: Reference): Entries {
    if (reference.optional) return {};
    throw new Error(`the ${kind} ${this.keyOf(reference)} does not exist. Add it to the manifests, or under objects.`);
  }
}
