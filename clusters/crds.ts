import { sep } from 'node:path';
import { isCustom, type Kind } from '../helpers/kube/kinds.js';
import type { AnyObject } from '../helpers/kube/objects.js';
import { type Manifest, readManifests } from '../helpers/system/manifests.js';
import { SetupError } from '../helpers/system/setup-error.js';
import { valueAt } from '../helpers/system/yaml-document.js';
import { columnsOf, shortNamesOf } from './kubectl-names.js';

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
  const [group = '', version] = apiVersion.split('/');
  const status = { ...anything, properties: { conditions } };
  return {
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, plural, shortNames: shortNamesOf(group, kind) },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          additionalPrinterColumns: columnsOf(group, kind),
          subresources: { status: {}, ...(kind === 'MachineSet' && { scale }) },
          schema: { openAPIV3Schema: { ...anything, properties: { status } } },
        },
      ],
    },
  };
}

export function customKinds(kinds: readonly Kind[]): Kind[] {
  return kinds
    .filter(isCustom)
    .map(({ apiVersion, kind, plural, namespaced }) => ({ apiVersion, kind, plural, namespaced }));
}

function definitionIn({ object, file, line }: Manifest): AnyObject {
  const error = (message: string): SetupError => new SetupError(`${file}:${line}: ${message}`);
  if (object.apiVersion !== 'apiextensions.k8s.io/v1')
    throw error('apiVersion must be apiextensions.k8s.io/v1, the only one that Kubernetes has served since 1.22.');
  for (const field of ['group', 'names', 'versions'])
    if (!valueAt(object, ['spec', field]))
      throw error(`spec.${field} is missing. If this file is a patch, name only the whole definitions.`);
  return object;
}

/** From a file or a folder. Where a name repeats, the last one counts, so those of subfolders come first. */
export function readCrds(path: string): AnyObject[] {
  const depth = ({ file }: Manifest): number => file.split(sep).length;
  let found: AnyObject[];
  try {
    const manifests = readManifests([path], 'CustomResourceDefinition');
    found = manifests.sort((one, other) => depth(other) - depth(one)).map(definitionIn);
  } catch (error) {
    throw error instanceof SetupError ? new SetupError(`--crds: ${error.message}`) : error;
  }
  if (found.length > 0) return found;
  throw new SetupError(
    `--crds: ${path} holds no CustomResourceDefinition. Name a YAML or JSON file, or a folder of them.`,
  );
}

const checked = new Map<string, AnyObject[]>();

/** Finds what the user can correct before a run starts, and keeps what it read for `takeCrds`. */
export function checkCrds(path: string | undefined): void {
  if (path) checked.set(path, readCrds(path));
}

/** What was checked is what is installed. A later run reads the files again. */
export function takeCrds(path: string): AnyObject[] {
  const definitions = checked.get(path) ?? readCrds(path);
  checked.delete(path);
  return definitions;
}
