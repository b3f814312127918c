import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { expect } from 'chai';
import { execaSync } from 'execa';
import { findAssets } from '../../clusters/local/assets.js';
import { unpackArchive } from '../../clusters/local/envtest-release.js';
import { loopbackCertificate } from '../../helpers/system/certificate.js';
import { listenOnLoopback } from '../../helpers/system/ports.js';
import { noProxies, withVariables } from '../support/environment.js';
import { folderWith } from '../support/files.js';
import { newFolder } from '../support/nlc.js';
import { startTunnel } from '../support/tunnel.js';

describe('the envtest download', () => {
  let server, origin, sha512, folder;
  const unpack = (url, proxies = {}) =>
    withVariables({ ...noProxies, ...proxies }, () => unpackArchive({ url, sha512 }, folder));
  const failureOf = (path) => unpack(origin + path).catch(({ message }) => message);

  before(async () => {
    const cwd = folderWith({
      'controller-tools/envtest/etcd': '#!/bin/sh\n',
      'controller-tools/envtest/kube-apiserver': '#!/bin/sh\n',
    });
    const archive = execaSync('tar', ['-czf', '-', 'controller-tools'], {
      cwd,
      encoding: 'buffer',
      stripFinalNewline: false,
    }).stdout;
    sha512 = createHash('sha512').update(archive).digest('hex');
    server = createServer(({ url }, response) => {
      if (url === '/release') response.writeHead(302, { location: '/stored' }).end();
      else if (url === '/stored') response.end(archive);
      else if (url === '/altered') response.end(Buffer.concat([archive, Buffer.alloc(1)]));
      else response.writeHead(404).end();
    });
    origin = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  });

  beforeEach(() => void (folder = newFolder()));

  after(() => void server.close());

  it('follows the redirect, and unpacks programs that can be run', async () => {
    await unpack(`${origin}/release`);
    expect(findAssets(folder)).to.deep.equal({ etcd: join(folder, 'etcd'), apiServer: join(folder, 'kube-apiserver') });
  });

  it('unpacks nothing of an archive with another checksum', async () => {
    expect(await failureOf('/altered')).to.equal(`${origin}/altered does not have the expected checksum`);
    expect(readdirSync(folder)).to.deep.equal([]);
  });

  it('goes through HTTPS_PROXY, and gives the address and the reason when it fails', async () => {
    const stranger = createTlsServer(await loopbackCertificate());
    const tunnel = await startTunnel(await listenOnLoopback(stranger));
    const failure = await unpack('https://release.invalid/a', { HTTPS_PROXY: tunnel.url }).catch(
      ({ message }) => message,
    );
    tunnel.close();
    stranger.close();
    expect(tunnel.asked).to.deep.equal(['release.invalid:443']);
    expect(failure).to.match(
      /^https:..release.invalid.a cannot be fetched: self.signed certificate.* NODE_EXTRA_CA_CERTS.$/,
    );
  });

  it('tells a missing archive from a damaged one', async () => {
    expect(await failureOf('/gone')).to.equal(`${origin}/gone answered 404`);
  });
});
