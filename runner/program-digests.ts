import { basename, relative, resolve } from 'node:path';
import type { ShippedObject } from '../helpers/harness/shipped/shipment.js';
import { furtherFile, sha256 } from '../helpers/history/saved-run.js';
import { digestOfFile } from '../helpers/system/chunks.js';
import type { Target } from '../targets/target.js';
import { fileArguments, filesIn, stampOf, statsOf } from './target-files.js';

const known = new Map<string, { stamp: string; digest: string }>();

function digestOf(path: string): string {
  const stamp = stampOf(path);
  const earlier = known.get(path);
  const digest = earlier?.stamp === stamp ? earlier.digest : digestOfFile(path);
  known.set(path, { stamp, digest });
  return digest;
}

/** That of a folder is the digest of what `sha256sum` prints for its files. */
function digestOfTree(path: string): string {
  if (!statsOf(path)?.isDirectory()) return digestOf(path);
  return sha256(
    filesIn(path, (inner) => inner === resolve('results'))
      .map((file) => `${digestOf(file)}  ${relative(path, file)}\n`)
      .join(''),
  );
}

/** By their names. Undefined when there are none. */
export const fileDigests = (paths: string[]): Record<string, string> | undefined =>
  paths.length > 0 ? Object.fromEntries(paths.map((path) => [relative('.', path), digestOf(path)])) : undefined;

/** A digest of a Secret could be tested against guesses. */
const withoutSecrets = (manifests: ShippedObject[]): object[] =>
  manifests.flatMap(({ object }) => (object.kind === 'Secret' ? [] : object));

export function programDigests(target: Target): Record<string, string> {
  const { roles, secrets, furtherFiles = {} } = target;
  const digests: Record<string, string> = {};
  for (const [role, entry] of Object.entries(roles)) {
    const { command, image, manifests } = entry;
    if (manifests) digests[`${role}:manifests`] = sha256(JSON.stringify(withoutSecrets(manifests)));
    if (image) {
      digests[`${role}:image`] = image.digest;
      continue;
    }
    digests[role] = digestOf(command[0] ?? '');
    for (const [position, path] of fileArguments(entry, target)) {
      if (secrets.some((secret) => secret && path.includes(secret))) continue;
      const name = `${role}:${basename(path)}`;
      digests[name in digests ? `${name}:${position}` : name] = digestOf(path);
    }
  }
  for (const [name, path] of Object.entries(furtherFiles)) digests[`${furtherFile}:${name}`] = digestOfTree(path);
  return digests;
}
