import { generateKeyPairSync } from 'node:crypto';
import ssh2 from 'ssh2';
import { publicKeyOf } from '../../openshift/ssh-keys.js';

export type KeyType = 'rsa' | 'ecdsa' | 'ed25519';

/** A private key in the format that ssh-keygen -m PEM writes for its type. */
export function generateKey(type: KeyType): string {
  if (type === 'rsa')
    return generateKeyPairSync('rsa', { modulusLength: 2048 })
      .privateKey.export({ type: 'pkcs1', format: 'pem' })
      .toString();
  if (type === 'ecdsa')
    return generateKeyPairSync('ec', { namedCurve: 'P-256' })
      .privateKey.export({ type: 'sec1', format: 'pem' })
      .toString();
  // ssh2 drops a leading zero byte of an Ed25519 key, which leaves about one in 256 malformed.
  const key = ssh2.utils.generateKeyPairSync('ed25519').private;
  return publicKeyOf(key) ? key : generateKey(type);
}
