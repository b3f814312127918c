import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { targetFile } from '../support/files.js';
import { LiveRun, stillRunning } from '../support/live-run.js';
import { nlc } from '../support/nlc.js';
import { until } from '../support/until.js';

const scenario = 'drain/someone-uncordons-a-node-mid-drain';
const isTarget = ({ command }) => command.includes('reference/main.js controller');

describe('a run that is cut short', () => {
  let run, processes;

  /** Returns while the scenario stands still for `settle`, with an eviction held. */
  async function startRun(settle) {
    const files = { 't.yaml': targetFile('extends: reference', `timing: { settle: ${settle} }`) };
    run = new LiveRun(['--target', 't.yaml', '--only', 'drain/recordons'], { files });
    await run.untilRecorded(scenario, '"type":"sync"');
    processes = run.processes();
    expect(processes.filter(isTarget)).to.have.length(1);
  }

  async function expectNothingLeft() {
    expect(readdirSync(run.temporary)).to.deep.equal([]);
    await until(() => stillRunning(processes).length === 0);
  }

  async function expectInconclusive(reason) {
    const { exitCode, all } = await run.ended;
    expect(exitCode, all).to.equal(3);
    expect(all).not.to.match(/^\s+at /m);
    expect(run.outcomes['drain/recordons']).to.include(`inconclusive: ${scenario}: ${reason}`);
    await expectNothingLeft();
  }

  afterEach(() => run.stop());

  for (const [how, interrupt] of Object.entries({
    'Ctrl-C': () => run.pressCtrlC(),
    SIGTERM: () => run.ended.kill('SIGTERM'),
  })) {
    it(`by ${how} leaves a partial report, and nothing else`, async () => {
      await startRun('1h');
      interrupt();
      await expectInconclusive('the history is cut off');
      expect(run.output).to.include('Interrupted. The report covers what had run.');
    });
  }

  it('by SIGKILL can still be judged, and is cleared away by the next run', async () => {
    await startRun('1h');
    process.kill(-run.ended.pid, 'SIGKILL');
    await run.ended;
    expect(readdirSync(run.temporary)).to.have.length(1);
    expect(stillRunning(processes).map(({ command }) => command)).to.match(/kube-apiserver/);

    const next = new LiveRun(['--only', 'drain/recordons'], { temporary: run.temporary });
    expect((await next.ended).exitCode).to.equal(0);
    await expectNothingLeft();
    const { exitCode, stdout } = await nlc(['check', run.out]);
    expect(stdout).to.include(`${scenario}: the history is cut off`);
    expect(exitCode).to.equal(3);
  });

  for (const program of ['etcd', 'kube-apiserver']) {
    it(`by the death of ${program} is inconclusive, and says why`, async () => {
      await startRun('4s');
      process.kill(processes.find(({ command }) => command.includes(`/${program} --`)).pid, 'SIGKILL');
      await expectInconclusive('the harness broke: ');
      expect(run.output).to.include(`warning: ${program} exited with signal SIGKILL.`);
    });
  }

  it('by the death of its worker is inconclusive', async () => {
    await startRun('1h');
    process.kill(processes.find(isTarget).parent, 'SIGKILL');
    await expectInconclusive('the history is cut off');
  });
});
