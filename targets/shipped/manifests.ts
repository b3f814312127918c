// A target file's `manifests`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import type { ShippedObject } from '../../helpers/harness/shipped/shipment.js';
import type { Kind } from '../../helpers/kube/kinds.js';
import { readManifests } from '../../helpers/system/manifests.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import type { Layers } from '../layers.js';
import { fill } from '../placeholders.js';
import { asPath, type Variables } from '../variables.js';

export const shippedIn = (paths: string[]): ShippedObject[] =>
  // kubectl does not write a status either.
  readManifests(paths).map(({ file, line, object }) => ({
    file: `${file}:${line}`,
    object: { ...object, status: undefined },
  }));

/** The files and folders that the field names. */
export function manifestPaths(layers: Layers, variables: Variables): string[] | undefined {
  const { manifests } = layers.content;
  variables.require(manifests, ['manifests']);
  const folder = layers.folderOf(['manifests']);
  return manifests?.map((entry) => resolve(folder, asPath(fill(entry, variables.values), folder)));
}

export function loadManifests(layers: Layers, paths: string[]): ShippedObject[] {
  return paths.flatMap((path, index) => {
    if (!existsSync(path)) throw layers.error(['manifests', index], `${path} does not exist. Correct the path.`);
    const objects = shippedIn([path]);
    if (objects.length > 0) return objects;
    throw layers.error(['manifests', index], `${path} holds no object. Name YAML or JSON files, or a folder of them.`);
  });
}

/** The API server checks all of an object later. This checks the part that is needed before there is one. */
export function partOf<T>({ file, object }: ShippedObject, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(object);
  const [issue] = error?.issues ?? [];
  if (!issue) return data as T;
  throw new SetupError(
    `${file}: the ${object.kind} ${object.metadata.name}: ${issue.path.join('.')}: ${issue.message.replace('Invalid input: ', '')}.`,
  );
}

export const keyIn = ({ object: { metadata } }: ShippedObject): string =>
  `${metadata.namespace ?? 'default'}/${metadata.name}`;

export const ofKind = (manifests: ShippedObject[], ...kinds: string[]): ShippedObject[] =>
  manifests.filter(({ object }) => kinds.includes(object.kind ?? ''));

const crdSchema = z.object({
  apiVersion: z.literal('apiextensions.k8s.io/v1'),
  spec: z.object({
    group: z.string(),
    scope: z.string(),
    names: z.object({ kind: z.string(), plural: z.string() }),
    versions: z.array(z.object({ name: z.string() })),
  }),
});

/** The kinds that their CRDs define. */
export const kindsIn = (manifests: ShippedObject[] = []): Kind[] =>
  ofKind(manifests, 'CustomResourceDefinition').flatMap((crd) => {
    const { group, scope, names, versions } = partOf(crd, crdSchema).spec;
    return versions.map(({ name }) => ({
      apiVersion: `${group}/${name}`,
      ...names,
      namespaced: scope === 'Namespaced',
    }));
  });
