import type { Facts } from '../history/facts.js';
import type { Secrets } from '../history/secrets.js';
import { keyOf, type Secret } from '../kube/objects.js';
import { privateKeySecret, userDataSecret } from './names.js';
import { keyHash, privateKeyField, publicKeyOf, publicKeysIn, secretText, userDataField } from './ssh-keys.js';

const shortestKeyLine = 24;

/** Line by line, since a log may print the key with its line breaks escaped or not. */
export function guardPrivateKey(privateKey: string, secrets: Secrets): void {
  for (const line of privateKey.split(/\r?\n/))
    if (line.length >= shortestKeyLine && !line.startsWith('-----')) secrets.add(line);
}

function publicKeysOf(secret: Secret, secrets: Secrets): string[] {
  if (keyOf(secret) === userDataSecret) return publicKeysIn(secretText(secret, userDataField));
  if (keyOf(secret) !== privateKeySecret) return [];
  const privateKey = secretText(secret, privateKeyField);
  guardPrivateKey(privateKey, secrets);
  return [publicKeyOf(privateKey) ?? []].flat();
}

export function secretFacts(secret: Secret, secrets: Secrets): Facts<'Secret'> {
  return {
    digest: secrets.digest(JSON.stringify(secret.data ?? {})),
    keyHashes: publicKeysOf(secret, secrets).map(keyHash),
  };
}
