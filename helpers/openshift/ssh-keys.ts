import { createHash, createPrivateKey } from 'node:crypto';
import ssh2, { type ParsedKey } from 'ssh2';
import type { Secret } from '../kube/objects.js';

export const privateKeyField = 'private-key.pem';
export const userDataField = 'userData';

export const secretText = (secret: Secret | undefined, field: string): string =>
  Buffer.from(secret?.data?.[field] ?? '', 'base64').toString();

/** `TYPE BASE64`, with no comment. */
export const publicKeyLine = (type: string, blob: Buffer): string => `${type} ${blob.toString('base64')}`;

function parsedBySsh2(pem: string | Buffer): string | undefined {
  const key: ParsedKey | Error = ssh2.utils.parseKey(pem);
  return key instanceof Error || !key.isPrivateKey() ? undefined : publicKeyLine(key.type, key.getPublicSSH());
}

/** ssh2 does not read PKCS#8, and the only other form that Node writes for Ed25519 is a JWK. */
function parsedPkcs8(pem: string): string | undefined {
  const key = createPrivateKey(pem);
  if (key.asymmetricKeyType !== 'ed25519')
    return parsedBySsh2(key.export({ format: 'pem', type: key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1' }));
  const fields = [Buffer.from('ssh-ed25519'), Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url')];
  return publicKeyLine(
    'ssh-ed25519',
    Buffer.concat(fields.flatMap((field) => [Buffer.of(0, 0, 0, field.length), field])),
  );
}

/**
 * Undefined for text that is no unencrypted private key. Like Go's `ssh.ParsePrivateKey`, which OpenShift's Windows
 * operator uses, it reads the first PEM block and nothing else: PKCS#8 too, but no PuTTY key.
 */
export function publicKeyOf(privateKey: string): string | undefined {
  const [pem = '', type = ''] = /^-----BEGIN ([A-Z0-9 ]+)-----[^]*?^-----END \1-----/m.exec(privateKey) ?? [];
  try {
    if (type === 'PRIVATE KEY') return parsedPkcs8(pem);
    return /^(RSA|EC|OPENSSH) PRIVATE KEY$/.test(type) ? parsedBySsh2(pem) : undefined;
  } catch {
    return undefined;
  }
}

export function publicKeysIn(text: string): string[] {
  return [...new Set(text.match(/(?:ssh-rsa|ssh-ed25519|ecdsa-sha2-nistp\d+) AAAA[A-Za-z0-9+/]+=*/g))];
}

/** What a Node's `pub-key-hash` annotation holds. */
export const keyHash = (publicKey: string): string => createHash('sha256').update(publicKey).digest('hex');
