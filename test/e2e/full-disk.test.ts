import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { controller, folderWith, targetFile } from '../support/files.js';
import { newFolder, readReport } from '../support/nlc.js';

const id = 'drain/recordons';

/** Runs a command with a small disk of its own at `folder`, which no other process sees. */
const withDisk = (folder, size, command, options = {}) =>
  execa('unshare', ['-rm', 'sh', '-c', `mount -t tmpfs -o size=${size} nlc "$0" && exec "$@"`, folder, ...command], {
    reject: false,
    all: true,
    ...options,
  });
const run = (...args) => [process.execPath, join(packageRoot, 'bin/nlc.js'), 'run', '--only', id, ...args];

describe('a full disk', () => {
  before(async function () {
    // It takes Linux, and user namespaces.
    const { failed, all } = await withDisk(newFolder(), '4k', ['true']);
    if (!failed) return;
    if (process.env.CI === 'true') throw new Error(`CI=true, and no small disk can be made. ${all}`);
    console.log(`    The tests of a full disk are skipped. ${all}`);
    this.skip();
  });

  it('under --out is named', async () => {
    const out = newFolder();
    const { exitCode, stderr } = await withDisk(out, '44k', run('--out', out));
    expect(stderr).to.include(
      `nlc: The disk that holds ${out} is full. Free some space, or name another folder with --out.`,
    );
    expect(exitCode).to.equal(2);
  });

  it('is told from a read-only one', async () => {
    const disk = newFolder();
    const { exitCode, stderr } = await withDisk(disk, '44k,ro', run('--out', `${disk}/a/b`));
    expect(stderr).to.equal(
      `nlc: Cannot write the results to ${disk}/a/b: its disk is read-only. Name another folder with --out.`,
    );
    expect(exitCode).to.equal(2);
  });

  it('under TMPDIR is not blamed on a target that cannot work', async () => {
    const temporary = newFolder();
    // Its first start is left alone.
    const script = '#!/bin/sh\n[ -e "$0.ran" ] && cat /dev/zero > filler\ntouch "$0.ran"\nexec sleep 600\n';
    const cwd = folderWith({
      filler: script,
      't.yaml': targetFile(controller('[./filler]'), 'timing: { settle: 500ms, progress: 2s }'),
    });
    const options = { cwd, env: { TMPDIR: temporary } };
    const { exitCode, all } = await withDisk(temporary, '200m', run('--target', 't.yaml', '--out', 'out'), options);
    expect(exitCode, all).to.equal(3);
    expect(readReport(join(cwd, 'out')).requirements.find((result) => result.id === id).reason).to.include(
      `the disk that holds ${temporary} is full. Free some space, or set TMPDIR to another folder`,
    );
  });
});
