import { createHash, createHmac, generateKeyPairSync } from 'node:crypto';

function field(bytes) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, Buffer.from(bytes)]);
}

function number(base64url) {
  const bytes = Buffer.from(base64url, 'base64url');
  return field(bytes[0] & 0x80 ? Buffer.concat([Buffer.of(0), bytes]) : bytes);
}

/** A new RSA key as an unencrypted PPK file of version 2. */
export function puttyKey() {
  const { n, e, d, p, q, qi } = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({
    format: 'jwk',
  });
  const publicPart = Buffer.concat([field('ssh-rsa'), number(e), number(n)]);
  const privatePart = Buffer.concat([d, p, q, qi].map(number));
  const mac = createHmac('sha1', createHash('sha1').update('putty-private-key-file-mac-key').digest())
    .update(Buffer.concat(['ssh-rsa', 'none', 'test', publicPart, privatePart].map(field)))
    .digest('hex');
  const section = (name, bytes) => {
    const lines = bytes.toString('base64').match(/.{1,64}/g);
    return [`${name}-Lines: ${lines.length}`, ...lines];
  };
  return [
    ...['PuTTY-User-Key-File-2: ssh-rsa', 'Encryption: none', 'Comment: test'],
    ...section('Public', publicPart),
    ...section('Private', privatePart),
    `Private-MAC: ${mac}\n`,
  ].join('\n');
}
