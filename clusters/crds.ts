import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { Kind } from '../helpers/kube/kinds.js';
import type { AnyObject } from '../helpers/kube/objects.js';
import { messageOf, SetupError } from '../helpers/system/setup-error.js';

const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

// Without this the list is atomic, and two writers who apply their own conditions erase each other's.
const conditions = {
  type: 'array',
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
  items: { ...anything, required: ['type'], properties: { type: { type: 'string' } } },
};

const scale = {
  specReplicasPath: '.spec.replicas',
  statusReplicasPath: '.status.replicas',
  labelSelectorPath: '.status.labelSelector',
};

/** A definition that accepts any fields. */
export function openCrd({ apiVersion, kind, plural, namespaced }: Kind): AnyObject {
  const [group, version] = apiVersion.split('/');
  const status = { ...anything, properties: { conditions } };
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, plural },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {}, ...(kind === 'MachineSet' && { scale }) },
          schema: { openAPIV3Schema: { ...anything, properties: { status } } },
        },
      ],
    },
  };
}

/** Those that need a definition. Kubernetes' own groups have no dot, or end in `.k8s.io`. */
export function customKinds(kinds: readonly Kind[]): Kind[] {
  return kinds
    .filter(({ apiVersion }) => /\..*\//.test(apiVersion) && !apiVersion.includes('.k8s.io/'))
    .map(({ apiVersion, kind, plural, namespaced }) => ({ apiVersion, kind, plural, namespaced }));
}

export function readCrds(folder: string): AnyObject[] {
  let path = folder;
  try {
    const found = readdirSync(folder)
      .filter((name) => /\.(ya?ml|json)$/.test(name))
      .flatMap((name) =>
        parseAllDocuments(readFileSync((path = join(folder, name)), 'utf8')).map((document) => {
          if (document.errors[0]) throw document.errors[0];
          return document.toJS() as AnyObject | null;
        }),
      )
      .filter((object): object is AnyObject => object?.kind === 'CustomResourceDefinition');
    if (found.length > 0) return found;
  } catch (error) {
    throw new SetupError(`--crds: cannot read ${path}: ${messageOf(error).split('\n')[0]}`);
  }
  throw new SetupError(`--crds: ${folder} holds no CustomResourceDefinition. Name a folder of YAML or JSON files.`);
}
