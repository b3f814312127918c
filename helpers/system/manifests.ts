// Kubernetes objects from files and folders, as `kubectl apply --recursive -f` reads them.
import { readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, SetupError } from './setup-error.js';
import { type FileFormat, readUserFile, statOf } from './user-file.js';
import { type FieldPath, isMapping, kubectlRules, parseYaml, valueAt, type YamlDocument } from './yaml-document.js';

export interface ManifestObject extends Record<string, unknown> {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; labels?: Record<string, string>; annotations?: Record<string, string> };
}

export interface Manifest {
  /** Without the metadata that a cluster gave it, so that an exported object can be created again. */
  object: ManifestObject;
  file: string;
  line: number;
}

const format: FileFormat = {
  noun: 'a file of Kubernetes objects',
  remedy: 'Name a YAML or JSON file, or a folder of them.',
  maxBytes: 32 * 1024 * 1024,
  mayBeStream: true,
};

// The owners' uids are another cluster's too, and a garbage collector would delete the object for that.
const givenByCluster = new Set([
  ...['uid', 'resourceVersion', 'generation', 'selfLink', 'managedFields', 'ownerReferences'],
  ...['creationTimestamp', 'deletionTimestamp', 'deletionGracePeriodSeconds'],
]);

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    throw new SetupError(`${folder} cannot be read: ${messageOf(error)}`);
  }
}

/** Hidden names are left out: `.git`, an editor's lock, and the `._name` that macOS puts beside each file. */
function filesUnder(folder: string, seen: Set<string>): string[] {
  const real = realpathSync(folder);
  if (seen.has(real)) return [];
  seen.add(real);
  return namesIn(folder).flatMap((name) => {
    if (name.startsWith('.')) return [];
    const path = join(folder, name);
    const stats = statOf(path);
    if (stats?.isDirectory()) return filesUnder(path, seen);
    // A dead link is kept, to be complained about.
    return /\.(ya?ml|json)$/i.test(name) && stats?.isFile() !== false ? [path] : [];
  });
}

/** JSON objects may follow each other with nothing between them, as `jq '.items[]'` prints them. */
const withDocumentMarks = (text: string): string =>
  text.trimStart().startsWith('{') ? text.replace(/\} *\n\{/g, '}\n--- {') : text;

interface Found {
  path: FieldPath;
  value: unknown;
}

/** The items of a list from the API server have no kind of their own. */
function unpacked({ path, value }: Found): Found[] {
  if (!isMapping(value) || typeof value.kind !== 'string' || !value.kind.endsWith('List') || !('items' in value))
    return [{ path, value }];
  const implied = { apiVersion: value.apiVersion, kind: value.kind.slice(0, -'List'.length) };
  return [value.items ?? []]
    .flat()
    .flatMap((item: unknown, index) =>
      unpacked({ path: [...path, 'items', index], value: isMapping(item) ? { ...implied, ...item } : item }),
    );
}

function manifestOf({ path, value }: Found, document: YamlDocument, file: string): Manifest {
  const error = (field: FieldPath, message: string): SetupError => document.error([...path, ...field], message);
  if (/^kustomization\.ya?ml$/i.test(basename(file)))
    throw error([], 'this is a kustomization. Save what `kubectl kustomize` prints, and name that file.');
  if (!isMapping(value)) throw error([], 'expected a Kubernetes object, with apiVersion, kind and metadata.');
  for (const field of [['apiVersion'], ['kind'], ['metadata', 'name']]) {
    const text = valueAt(value, field);
    if (!text) throw error(field, 'is missing. Add it.');
    if (typeof text !== 'string') throw error(field, 'must be text. Put it in quotes.');
  }
  const metadata = Object.entries(value.metadata as object).filter(
    ([field, content]) => content !== null && !givenByCluster.has(field),
  );
  return {
    object: { ...value, metadata: Object.fromEntries(metadata) } as ManifestObject,
    file,
    line: document.lineOf(path),
  };
}

/** In the order of the paths, and of the names in a folder. Given a kind, it passes over all else that the files hold. */
export function readManifests(paths: readonly string[], onlyKind?: string): Manifest[] {
  return paths
    .flatMap((path) => {
      const stats = statOf(path);
      if (!stats) throw new SetupError(`${path} does not exist. ${format.remedy}`);
      return stats.isDirectory() ? filesUnder(path, new Set()) : [path];
    })
    .flatMap((file) =>
      parseYaml(withDocumentMarks(readUserFile(file, format)), file, kubectlRules).flatMap((document) =>
        unpacked({ path: [], value: document.value })
          .filter(({ value }) => onlyKind === undefined || valueAt(value, ['kind']) === onlyKind)
          .map((found) => manifestOf(found, document, file)),
      ),
    );
}
