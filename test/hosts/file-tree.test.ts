import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execaSync } from 'execa';
import { FileTree } from '../../helpers/hosts/file-tree.js';
import { folderWith } from '../support/files.js';

describe("a host's file tree", () => {
  let root, tree;
  const write = (path, text, options?) => writeFileSync(join(root, path), text, options);

  beforeEach(() => {
    root = folderWith({ 'etc/a': 'a', 'etc/b': 'b', 'etc/c': 'c', 'run/pid': '1', 'var/mine/state': '1' });
    tree = new FileTree(root, ['/var/mine/'], String);
    tree.scan();
  });

  it('reports new, changed and removed files and changed modes, each once', () => {
    write('etc/a', 'x');
    rmSync(join(root, 'etc/b'));
    chmodSync(join(root, 'etc/c'), 0o600);
    write('etc/d', 'd');
    expect(tree.scan()).to.deep.equal(['/etc/a', '/etc/b', '/etc/c', '/etc/d']);
    expect(tree.scan()).to.deep.equal([]);
    expect(tree.digests).to.deep.equal({ '/etc/a': 'x', '/etc/c': 'c', '/etc/d': 'd' });
  });

  it('takes an atomic rewrite for a change only if the content differs', () => {
    for (const [draft, text, changed] of [
      ['etc/.a1544044175', 'a', []],
      ['etc/a.mcdnew', 'a', []],
      ['etc/.a.tmp', 'x', ['/etc/a']],
    ]) {
      write(draft, text);
      expect(tree.scan()).to.deep.equal([]);
      renameSync(join(root, draft), join(root, 'etc/a'));
      expect(tree.scan()).to.deep.equal(changed);
    }
  });

  it('reports a hidden file that is no draft of a file beside it', () => {
    const paths = ['/etc/.a.bak', '/etc/.z1544044175', '/etc/a1544044175'];
    for (const path of paths) write(path, 'a');
    expect(tree.scan()).to.deep.equal(paths);
  });

  it('misses none of many quick writes of one size', () => {
    for (let round = 100; round < 200; round++) {
      write('etc/a', String(round));
      expect(tree.scan()).to.deep.equal(['/etc/a']);
    }
  });

  it("ignores the same bytes written again, /run, and the daemon's own state, but not its neighbour", () => {
    write('etc/a', 'a');
    write('run/pid', '2');
    write('var/mine/state', '2');
    write('var/mine-too', '');
    expect(tree.scan()).to.deep.equal(['/var/mine-too']);
  });

  it('follows no link, and opens neither a pipe nor a file that its owner may not read', () => {
    const outside = folderWith({ file: 'outside' });
    mkdirSync(join(root, 'opt'));
    symlinkSync(outside, join(root, 'opt/link'));
    execaSync('mkfifo', [join(root, 'opt/pipe')]);
    write('opt/shadow', 'locked', { mode: 0 });
    expect(tree.scan()).to.deep.equal(['/opt/link', '/opt/pipe', '/opt/shadow']);
    expect(tree.digests['/opt/link']).to.equal(outside);
    expect(tree.digests['/opt/shadow']).not.to.equal('locked');
  });
});
