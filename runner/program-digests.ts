import { readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import type { ShippedObject } from '../helpers/harness/shipped/shipment.js';
import { sha256 } from '../helpers/history/saved-run.js';
import { fill } from '../targets/placeholders.js';
import type { Target } from '../targets/target.js';

const known = new Map<string, string>();

function digestOf(path: string): string {
  const digest = known.get(path) ?? sha256(readFileSync(path));
  known.set(path, digest);
  return digest;
}

function isFile(word: string): boolean {
  try {
    return isAbsolute(word) && statSync(word).isFile();
  } catch {
    return false;
  }
}

/** A digest of a Secret could be tested against guesses. */
const withoutSecrets = (manifests: ShippedObject[]): object[] =>
  manifests.flatMap(({ object }) => (object.kind === 'Secret' ? [] : object));

/** The program of an interpreted target is only its interpreter, so arguments that are files count too. */
export function programDigests({ roles, values, secrets }: Target): Record<string, string> {
  const digests: Record<string, string> = {};
  for (const [role, { command, image, manifests }] of Object.entries(roles)) {
    if (manifests) digests[`${role}:manifests`] = sha256(JSON.stringify(withoutSecrets(manifests)));
    if (image) {
      digests[`${role}:image`] = image.digest;
      continue;
    }
    const [program = '', ...args] = command;
    digests[role] = digestOf(program);
    const words = args.map((word) => fill(word, values));
    for (const [position, word] of words.entries()) {
      if (!isFile(word) || secrets.some((secret) => secret && word.includes(secret))) continue;
      const name = `${role}:${basename(word)}`;
      digests[name in digests ? `${name}:${position + 1}` : name] = digestOf(word);
    }
  }
  return digests;
}
