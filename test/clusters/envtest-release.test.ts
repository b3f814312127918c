import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'chai';
import { execaSync } from 'execa';
import { findAssets } from '../../clusters/local/assets.js';
import { unpackArchive } from '../../clusters/local/envtest-release.js';
import { listenOnLoopback } from '../../helpers/system/ports.js';
import { folderWith } from '../support/files.js';
import { newFolder } from '../support/nlc.js';

describe('the envtest download', () => {
  let server, origin, sha512, folder;
  const failureOf = (path) => unpackArchive({ url: origin + path, sha512 }, folder).catch(({ message }) => message);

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
    await unpackArchive({ url: `${origin}/release`, sha512 }, folder);
    expect(findAssets(folder)).to.deep.equal({ etcd: join(folder, 'etcd'), apiServer: join(folder, 'kube-apiserver') });
  });

  it('unpacks nothing of an archive with another checksum', async () => {
    expect(await failureOf('/altered')).to.equal(`${origin}/altered does not have the expected checksum`);
    expect(readdirSync(folder)).to.deep.equal([]);
  });

  it('tells a missing archive from a damaged one', async () => {
    expect(await failureOf('/gone')).to.equal(`${origin}/gone answered 404`);
  });
});
