import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { LogFile } from '../../helpers/system/log-file.js';
import { packageRoot } from '../../helpers/system/package.js';
import { ProcessGroup } from '../../helpers/system/process-group.js';
import { Scratch } from '../../helpers/system/scratch.js';
import { stillRunning } from '../support/background-run.js';
import { withVariables } from '../support/environment.js';
import { newFolder } from '../support/nlc.js';
import { until } from '../support/until.js';

describe("a run's processes", () => {
  let scratch;
  before(() => void (scratch = Scratch.create()));

  async function logOf(script) {
    const cwd = scratch.folder('program');
    const path = join(cwd, 'log');
    const log = new LogFile(path, (text) => text, expect.fail);
    const launch = { command: ['sh', '-c', script], env: { PATH: process.env.PATH }, cwd };
    const group = new ProcessGroup(scratch, { ...launch, onLine: (line) => log.add(line) });
    await group.exited;
    return { log: readFileSync(path, 'utf8'), lastLines: group.lastLines };
  }

  it('have their log cut off at 16 MiB, and their last lines kept', async () => {
    const { log, lastLines } = await logOf('yes ééééééé | head -n 1500000; echo the end');
    expect(Buffer.byteLength(log)).to.be.closeTo(16 * 1024 * 1024, 50);
    expect(log.slice(-100)).to.match(/é\n\[the log is cut off at 16777216 bytes\]\n$/);
    expect(lastLines).to.equal(`${'    ééééééé\n'.repeat(14)}    the end`);
  });

  it('have a line without end cut short', async () => {
    const { log } = await logOf('echo first; head -c 10000000 /dev/zero');
    expect(log).to.have.length('first\n'.length + 64 * 1024 + 1);
  });

  it('are ended by the next run if the reaper was killed too', async () => {
    const TMPDIR = newFolder();
    const program = `import { spawn } from 'node:child_process';
      import { Scratch } from './dist/helpers/system/scratch.js';
      const scratch = Scratch.create();
      const { pid } = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
      scratch.track(pid);
      process.stdout.write(JSON.stringify({ pid, path: scratch.path }), () => {
        scratch.reaper.kill('SIGKILL');
        process.kill(process.pid, 'SIGKILL');
      });`;
    const killed = spawn(process.execPath, ['--input-type=module', '--eval', program], {
      cwd: packageRoot,
      env: { ...process.env, TMPDIR },
    });
    const [[output]] = await Promise.all([once(killed.stdout, 'data'), once(killed, 'exit')]);
    const { pid, path } = JSON.parse(output);
    const left = () => stillRunning([{ pid, command: 'sleep 600' }]).length;
    expect([left(), existsSync(path)]).to.deep.equal([1, true]);
    await withVariables({ TMPDIR }, () => Scratch.create().destroy());
    expect(existsSync(path)).to.equal(false);
    await until(() => left() === 0);
  });

  it('are ended even if their parent died before it could note their id', async function () {
    if (process.platform !== 'linux') this.skip();
    const cwd = scratch.folder('program');
    const child = scratch.whileStarting(cwd, () => {
      const started = spawn('sleep', ['600'], { cwd, detached: true });
      scratch.endGroups(process.pid);
      return started;
    });
    expect(await once(child, 'exit')).to.deep.equal([null, 'SIGKILL']);
  });
});
