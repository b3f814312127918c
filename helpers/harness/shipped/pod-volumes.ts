import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { V1KeyToPath, V1Volume, V1VolumeProjection } from '@kubernetes/client-node';
import type { Labels } from '../../kube/objects.js';
import type { Volume } from '../../sandbox/mounts.js';
import { expand } from './pod-env.js';
import type { Entries, PodSources, Reference } from './pod-sources.js';

export interface VolumeSupplies {
  /** Where the volumes' folders are made. */
  folder: string;
  env: Labels;
  token: string;
  /** Without a host, a path of the host is an empty folder. */
  hasHost: boolean;
  /** The ConfigMaps and Secrets that the cluster's own parties would have made, by name. */
  configMap(reference: Reference): Promise<Entries>;
  secret(reference: Reference): Promise<Entries>;
}

interface VolumeFile {
  path: string;
  content: Buffer | string;
  mode?: number;
}

export function writeFiles(folder: string, entries: Entries, mode = 0o644): string {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(entries)) {
    const file = join(folder, join('/', path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    chmodSync(file, mode);
  }
  return folder;
}

async function filesOf(
  projection: V1VolumeProjection,
  sources: PodSources,
  supplies: VolumeSupplies,
): Promise<VolumeFile[]> {
  const { configMap, secret, downwardAPI, serviceAccountToken } = projection;
  if (serviceAccountToken) return [{ path: serviceAccountToken.path, content: supplies.token }];
  const reference: (Reference & { items?: V1KeyToPath[] }) | undefined = configMap ?? secret;
  if (!reference) return (downwardAPI?.items ?? []).map((item) => ({ ...item, content: sources.downward(item) }));
  const entries = await (configMap ? supplies.configMap(reference) : supplies.secret(reference));
  return (reference.items ?? Object.keys(entries).map((key) => ({ key, path: key }))).flatMap((item) => {
    const content = sources.pick(entries, item.key, reference);
    return content ? { ...item, content } : [];
  });
}

/** Any other kind of volume is an empty folder. */
function projectionsOf({ projected, configMap, secret, downwardAPI }: V1Volume): V1VolumeProjection[] {
  if (secret) return [{ secret: { ...secret, name: secret.secretName } }];
  return projected?.sources ?? (configMap || downwardAPI ? [{ configMap, downwardAPI }] : []);
}

/** Fills the volumes that the container mounts, once. */
export async function containerVolumes(sources: PodSources, supplies: VolumeSupplies): Promise<Volume[]> {
  const volumes: Volume[] = [];
  for (const mount of sources.container.volumeMounts ?? []) {
    const volume = sources.pod.spec.volumes?.find(({ name }) => name === mount.name) ?? { name: mount.name };
    const subPath = join('/', mount.subPath ?? expand(mount.subPathExpr ?? '', supplies.env));
    const [path, projections] = [mount.mountPath, projectionsOf(volume)];
    const readOnly = projections.length > 0 || mount.readOnly === true;
    if (volume.hostPath && supplies.hasHost) {
      volumes.push({ path, readOnly, hostPath: join(volume.hostPath.path, subPath) });
      continue;
    }
    const folder = join(supplies.folder, volume.name);
    const { defaultMode } = volume.projected ?? volume.configMap ?? volume.secret ?? volume.downwardAPI ?? {};
    for (const projection of existsSync(folder) ? [] : projections)
      for (const file of await filesOf(projection, sources, supplies))
        writeFiles(folder, { [file.path]: Buffer.from(file.content) }, file.mode ?? defaultMode);
    const source = join(folder, subPath);
    volumes.push({ path, readOnly, source: existsSync(source) ? source : writeFiles(source, {}) });
  }
  return volumes;
}
