import { createHash } from 'node:crypto';
import ssh2, { type ParsedKey } from 'ssh2';
import type { Secret } from '../kube/objects.js';

export const privateKeyField = 'private-key.pem';
export const userDataField = 'userData';

export const secretText = (secret: Secret | undefined, field: string): string =>
  Buffer.from(secret?.data?.[field] ?? '', 'base64').toString();

/** `TYPE BASE64`, with no comment. */
export const publicKeyLine = (type: string, blob: Buffer): string => `${type} ${blob.toString('base64')}`;

/** Undefined for text that is no unencrypted private key. */
export function publicKeyOf(privateKey: string): string | undefined {
  try {
    const key: ParsedKey | Error = ssh2.utils.parseKey(privateKey);
    return key instanceof Error || !key.isPrivateKey() ? undefined : publicKeyLine(key.type, key.getPublicSSH());
  } catch {
    return undefined;
  }
}

export function publicKeysIn(text: string): string[] {
  return [...new Set(text.match(/(?:ssh-rsa|ssh-ed25519|ecdsa-sha2-nistp\d+) AAAA[A-Za-z0-9+/]+=*/g))];
}

/** What a Node's `pub-key-hash` annotation holds. */
export const keyHash = (publicKey: string): string => createHash('sha256').update(publicKey).digest('hex');
