import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { execa } from 'execa';
import { reachable } from '../../helpers/sandbox/sandbox-user.js';
import { packageRoot } from '../../helpers/system/package.js';
import { listenOnLoopback } from '../../helpers/system/ports.js';
import { needSandbox, openFolder, scratch } from '../support/sandbox.js';

const nobody = 65534;
const users =
  process.getuid() === 0 ? { root: 0, 'an ordinary user': nobody } : { 'an ordinary user': process.getuid() };

describe('a sandboxed program', () => {
  const outfile = join(openFolder(), 'trial.mjs');
  // The bundle looks for its package.
  writeFileSync(join(outfile, '../package.json'), '{}');

  needSandbox();

  // Bundled, since another user may not be able to read the checkout.
  before(() =>
    build({
      entryPoints: [join(packageRoot, 'test/hosts/sandbox-trial.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
    }),
  );

  for (const [user, uid] of Object.entries(users)) {
    describe(`when nlc runs as ${user}`, () => {
      const [mount, unmounted] = [openFolder(), openFolder()];
      const dialled = [];
      const servers = ['bridged', 'other'].map((name) =>
        createServer((socket) => {
          dialled.push(name);
          socket.on('error', () => undefined).end(`hello from ${name}`);
        }),
      );
      let seen;

      before(async () => {
        writeFileSync(join(mount, 'public'), 'for all');
        writeFileSync(join(mount, 'private'), 'for its owner', { mode: 0o600 });
        const ports = await Promise.all(servers.map(listenOnLoopback));
        const as = uid === process.getuid() ? {} : { uid, gid: uid };
        const args = [outfile, mount, unmounted, ...ports.map(String)];
        const { stdout } = await execa(reachable(process.execPath, scratch), args, {
          ...as,
          cwd: '/',
          env: { TMPDIR: '/tmp' },
        });
        seen = JSON.parse(stdout);
      });

      after(() => servers.forEach((server) => server.close()));

      it('writes inside its root, and not outside', () => {
        expect(seen).to.include({ writeInside: 'done', writeOutside: 'ENOENT', writeThroughLink: 'ENOENT' });
        expect(readdirSync(unmounted)).to.deep.equal([]);
      });

      it('reads a mount, and cannot write to it', () => {
        expect(seen).to.include({ readMount: 'for all', writeToMount: 'EROFS' });
        expect(readdirSync(mount)).to.have.members(['public', 'private']);
      });

      it('reaches bridged ports, a low one too, and no other on loopback', () => {
        expect(seen).to.include({
          bridged: 'hello from bridged',
          lowPort: 'hello from bridged',
          other: 'ECONNREFUSED',
        });
        expect(dialled).to.deep.equal(['bridged', 'bridged']);
      });

      it('is root only to itself', () => {
        expect(seen).to.include({ uid: 0, realUid: uid || nobody });
        expect(seen.readOwnerOnly).to.equal(process.getuid() === 0 ? 'EACCES' : 'for its owner');
      });
    });
  }
});
