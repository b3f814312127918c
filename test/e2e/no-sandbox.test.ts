import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ensureAssets } from '../../clusters/local/assets.js';
import { findProgram } from '../../helpers/system/programs.js';
import { folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { openFolder } from '../support/sandbox.js';

const onLinux = process.platform === 'linux';
const missing = onLinux ? 'bwrap is not on PATH. Install the package bubblewrap' : 'The sandbox needs Linux';

describe('with no bwrap on PATH', () => {
  const env = { PATH: newFolder() };

  before(async function () {
    this.timeout(600_000);
    const { etcd, apiServer } = await ensureAssets(undefined, console.error);
    const programs = { etcd, 'kube-apiserver': apiServer, bash: findProgram('bash'), ps: findProgram('ps') };
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(env.PATH, name));
  });

  /** Its daemon only leaves a file beside itself. */
  async function runDaemon(fields) {
    const daemon = '#!/bin/sh\n: > "$0.started"\n';
    const cwd = folderWith({ daemon, 't.yaml': targetFile(`roles: { daemon: { command: [./daemon]${fields} } }`) });
    const result = await nlc(['run', '--target', 't.yaml', '--only', 'scale/node-joins', '--jobs', '1'], { cwd, env });
    expect(existsSync(join(cwd, 'daemon.started'))).to.equal(false);
    expect(result.exitCode, result.all).to.equal(2);
    return result.stderr;
  }

  it('an unknown daemon is refused, and never started', async () => {
    expect(await runDaemon(''))
      .to.include('The daemon is not started without a sandbox')
      .and.include(missing);
  });

  it('so is one that turns the sandbox off without keeping to its root', async () => {
    expect(await runDaemon(', sandbox: false')).to.include(
      't.yaml:3: roles.daemon.sandbox: a daemon may run outside the sandbox only if it keeps to ${hostRoot}.',
    );
  });

  it("the reference's daemon passes", async () => {
    const out = join(newFolder(), 'out');
    const { exitCode, all } = await nlc(
      ['run', '--only', 'scale/node-joins,scale/done-means-idle', '--jobs', '1', '--out', out],
      { env },
    );
    expect(exitCode, all).to.equal(0);
    const passed = readReport(out).requirements.filter(({ verdict }) => verdict === 'pass');
    expect(passed.map(({ id }) => id)).to.deep.equal(['scale/node-joins', 'scale/done-means-idle']);
  });
});

describe('nlc doctor, on the sandbox', () => {
  // With no control plane to find, it starts none.
  const diagnosis = async (PATH) =>
    (await nlc(['doctor'], { env: { PATH, NLC_CACHE: newFolder(), KUBEBUILDER_ASSETS: '' } })).stdout;

  it('says how to get bubblewrap, and who needs it', async () => {
    expect(await diagnosis(newFolder()))
      .to.include(missing)
      .and.include('The reference does not.');
  });

  (onLinux ? it : it.skip)('quotes a bwrap that fails, and names the remedy', async () => {
    const [folder, complaint] = [openFolder(), 'bwrap: setting up uid map: Permission denied'];
    writeFileSync(join(folder, 'bwrap'), `#!/bin/sh\necho '${complaint}' >&2\nexit 1\n`, { mode: 0o755 });
    expect(await diagnosis(folder))
      .to.include(complaint)
      .and.include('sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0');
  });
});
