import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'chai';
import ssh2 from 'ssh2';
import { generateKey } from '../../helpers/hosts/windows/generate-key.js';
import { publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { checkedPrivateKey } from '../../runner/live/consent.js';
import { folderWith } from '../support/files.js';
import { puttyKey } from './putty-key.js';

const check = (text) => () => checkedPrivateKey({ rotateKey: join(folderWith({ key: text }), 'key') });
const pkcs8 = (key, options = {}) => key.export({ type: 'pkcs8', format: 'pem', ...options });

describe('--rotate-key', () => {
  for (const type of ['rsa', 'ecdsa']) {
    it(`takes an ${type} key in PKCS#8 for the same as in its own form`, () => {
      const key = generateKey(type);
      const wrapped = pkcs8(createPrivateKey(key));
      expect(check(wrapped)()).to.equal(wrapped);
      expect(publicKeyOf(wrapped)).to.equal(publicKeyOf(key)).and.be.a('string');
    });
  }

  it('takes an Ed25519 key in PKCS#8', () => {
    const { privateKey, publicKey } = generateKeyPairSync('ed25519');
    const parsed = ssh2.utils.parseKey(publicKeyOf(pkcs8(privateKey)));
    expect(parsed.getPublicPEM().trim()).to.equal(publicKey.export({ type: 'spki', format: 'pem' }).trim());
  });

  it('takes text before the key, and Windows line ends', () => {
    const key = generateKey('ed25519');
    expect(publicKeyOf(`a comment\n${key}`.replaceAll('\n', '\r\n'))).to.equal(publicKeyOf(key));
  });

  it('hands on a key that Windows saved as one that the operator can read', () => {
    const key = pkcs8(createPrivateKey(generateKey('rsa')));
    const saved = `\uFEFF${key.replaceAll('\n', '\r\n')}`;
    for (const content of [saved, Buffer.from(saved, 'utf16le')]) expect(check(content)()).to.equal(key);
  });

  it('says so when it is given the public key, or an OpenSSH key with a passphrase', () => {
    const pair = ssh2.utils.generateKeyPairSync('ecdsa', {
      bits: 256,
      passphrase: 'secret',
      cipher: 'aes256-ctr',
      rounds: 1,
    });
    expect(check(pair.public)).to.throw('This is a public key.');
    expect(check(pair.private)).to.throw('It has a passphrase.');
  });

  it('refuses a PuTTY key, which ssh2 reads and the operator does not', () => {
    expect(ssh2.utils.parseKey(puttyKey()).isPrivateKey()).to.equal(true);
    expect(check(puttyKey())).to.throw('is no unencrypted RSA, ECDSA or Ed25519 private key');
  });

  it('refuses an encrypted key, and one behind another PEM block', () => {
    const key = generateKey('ecdsa');
    const encrypted = pkcs8(createPrivateKey(key), { cipher: 'aes-128-cbc', passphrase: 'secret' });
    const parameters = '-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n';
    expect(check(encrypted)).to.throw('It has a passphrase.');
    expect(check(parameters + key)).to.throw('Remove the block EC PARAMETERS.');
  });
});
