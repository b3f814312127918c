import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { prepareOutFolder } from '../../runner/results/folder.js';
import { BackgroundRun, stillRunning } from '../support/background-run.js';
import { targetFile } from '../support/files.js';
import { newFolder, nlc } from '../support/nlc.js';
import { until } from '../support/until.js';

const oneScenario = 'drain/recordons';
const twoScenarios = 'drain/recordons,drain/paced-when-stale';
const isTarget = ({ command }) => command.includes('reference/main.js controller');

describe('a run that is cut short', () => {
  let run, scenario, processes;

  /** Returns once the first scenario has begun to stand still for `settle`. */
  async function startRun(only, settle = '1h') {
    const files = { 't.yaml': targetFile('extends: reference', `timing: { settle: ${settle} }`) };
    run = new BackgroundRun(['--target', 't.yaml', '--only', only], { files });
    [scenario] = await run.until(() => Object.entries(run.histories).find(([, text]) => text.includes('"sync"')));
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
    expect(Object.values(run.outcomes).join('\n')).to.include(`inconclusive: ${scenario}: ${reason}`);
    await expectNothingLeft();
  }

  afterEach(() => run.stop());

  for (const [how, interrupt] of Object.entries({
    'Ctrl-C': () => run.pressCtrlC(),
    SIGTERM: () => run.ended.kill('SIGTERM'),
  })) {
    it(`by ${how} starts nothing more, and leaves only a partial report`, async () => {
      await startRun(twoScenarios);
      interrupt();
      await expectInconclusive('the history is cut off');
      expect(run.histories).to.have.all.keys(scenario);
      expect(Object.values(run.outcomes).join('\n')).to.include('the scenario did not run');
      expect(run.output).to.include('Interrupted. The report covers what had run.');
    });
  }

  it('by Ctrl-C while the control plane boots leaves nothing behind', async () => {
    run = new BackgroundRun(['--only', oneScenario]);
    await run.until(() => (processes = run.processes()).some(({ command }) => command.includes('kube-apiserver --')));
    run.pressCtrlC();
    expect((await run.ended).exitCode).to.equal(3);
    expect(run.outcomes[oneScenario]).to.match(/^inconclusive: .*the scenario did not run/);
    await expectNothingLeft();
  });

  it('by SIGKILL holds its folder until then, leaves no process, and can still be judged', async () => {
    await startRun(oneScenario);
    const rival = await nlc(['run', '--out', run.out]);
    expect([rival.exitCode, rival.stderr]).to.deep.equal([
      2,
      `nlc: Cannot write the results to ${run.out}: another nlc, process ${run.ended.pid}, is writing there. Name another folder with --out.`,
    ]);
    process.kill(-run.ended.pid, 'SIGKILL');
    await run.ended;
    await until(() => readdirSync(run.temporary).length === 0);
    await expectNothingLeft();
    const { exitCode, stdout } = await nlc(['check', run.out]);
    expect(stdout).to.include(`${scenario}: the history is cut off`);
    expect(exitCode).to.equal(3);
    prepareOutFolder(run.out);
    expect(readdirSync(run.out).join()).to.match(new RegExp(`^\\.nlc-writer-${process.pid}-\\w+$`));
  });

  for (const program of ['etcd', 'kube-apiserver']) {
    it(`by the death of ${program} is inconclusive, and says why`, async () => {
      await startRun(oneScenario);
      process.kill(processes.find(({ command }) => command.includes(`/${program} --`)).pid, 'SIGKILL');
      await expectInconclusive('the harness broke: ');
      expect(run.output).to.include(`warning: ${program} exited with signal SIGKILL.`);
    });
  }

  it('by the death of a worker loses that scenario, and plays the next on a new cluster', async () => {
    await startRun(twoScenarios, '2s');
    const target = processes.find(isTarget);
    // Stopped, it cannot end by itself when its output breaks.
    process.kill(target.pid, 'SIGSTOP');
    process.kill(target.parent, 'SIGKILL');
    await run.until(() => Object.keys(run.histories).length === 2);
    expect(stillRunning([target])).to.deep.equal([]);
    await expectInconclusive('the history is cut off');
    expect(Object.values(run.outcomes).map((outcome) => outcome.split(':')[0])).to.have.members([
      'inconclusive',
      'pass',
    ]);
  });
});

describe('a TMPDIR', () => {
  it('that is missing is named', async () => {
    const temporary = join(newFolder(), 'missing');
    const { exitCode, stderr } = await new BackgroundRun(['--only', oneScenario], { temporary }).ended;
    expect(stderr).to.equal(`nlc: The temporary folder ${temporary} is missing or read-only. Set TMPDIR to another.`);
    expect(exitCode).to.equal(2);
  });
});
