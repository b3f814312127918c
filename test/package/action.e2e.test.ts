import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { parse } from 'yaml';
import { packageRoot } from '../../helpers/system/package.js';
import { newFolder, nlc } from '../support/nlc.js';
import { until } from '../support/until.js';

const action = parse(readFileSync(join(packageRoot, 'action.yml'), 'utf8'));
const stepNamed = (start) => action.runs.steps.find(({ name }) => name.startsWith(start));

describe('the GitHub Action', () => {
  /** Runs the step as the runner does: its script in bash, with each input in the variable that the step gives it. */
  function start(inputs) {
    const cwd = newFolder();
    const { env: variables, run } = stepNamed('Judge');
    const fromInputs = Object.entries(variables).flatMap(([variable, value]) => {
      const [, name] = /inputs\.(\S+)/.exec(value) ?? [];
      return name ? [[variable, inputs[name] ?? action.inputs[name].default]] : [];
    });
    const env = {
      RUNNER_TEMP: cwd,
      GITHUB_ACTION_PATH: packageRoot,
      GITHUB_OUTPUT: join(cwd, 'output'),
      GITHUB_STEP_SUMMARY: join(cwd, 'summary'),
      ...Object.fromEntries(fromInputs),
    };
    writeFileSync(env.GITHUB_OUTPUT, '');
    writeFileSync(join(cwd, 'step.sh'), run);
    const step = execa('bash', ['-eo', 'pipefail', 'step.sh'], { cwd, env, reject: false });
    const outputs = () => readFileSync(env.GITHUB_OUTPUT, 'utf8');
    const ended = step.then((result) => ({
      ...result,
      cwd,
      outputs: outputs(),
      summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8'),
    }));
    return { step, outputs, ended };
  }

  const judge = (inputs) => start(inputs).ended;

  it('gives a verdict, an annotation and a summary', async () => {
    const { exitCode, stdout, outputs, summary } = await judge({
      only: 'drain/recordons\n',
      set: 'defect=cordon-once\nstyle=poll',
    });
    expect(exitCode).to.equal(1);
    expect(outputs).to.match(/^verdict=fail\nreports=/);
    expect(stdout).to.include('\n::error title=drain/recordons::fail: worker-1 was uncordoned mid-drain');
    expect(summary).to.include('drain/recordons');
  });

  it('lets no input reach a shell as code', async () => {
    const { exitCode, outputs, cwd } = await judge({ only: '$(touch made); `touch made`' });
    expect([exitCode, outputs.split('\n')[0], existsSync(join(cwd, 'made'))]).to.deep.equal([
      2,
      'verdict=error',
      false,
    ]);
    expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).to.deep.equal([]);
  });

  it('refuses to run when something that is required would be skipped', async () => {
    const { exitCode, stderr } = await judge({ only: 'drain', require: 'drain\nscale:daemon' });
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('--require scale:daemon: ').and.include('would be skipped (not selected)');
  });

  it('has an input for each flag of a run in the lab, and passes it on', async () => {
    const [usage] = (await nlc(['run', '--help'])).stdout.split('For --cluster existing');
    const notForGates = ['out', 'keep', 'rerun-failed', 'help'];
    const flags = [...usage.matchAll(/^ {2}(?:-h, )?--([a-z-]+)/gm)]
      .map(([, name]) => name)
      .filter((name) => !notForGates.includes(name));
    expect(Object.keys(action.inputs)).to.have.members([...flags, 'artifact', 'sandbox']);
    const script = readFileSync(join(packageRoot, 'scripts/action.js'), 'utf8');
    expect(/const inputs = `(.*?)`/s.exec(script)[1].split(/\s+/)).to.have.members(flags);
    for (const name of flags)
      expect(stepNamed('Judge').env[`INPUT_${name.toUpperCase().replace('-', '_')}`]).to.equal(
        `\${{ inputs.${name} }}`,
      );
    expect((await judge({ 'kind-image': 'x' })).stderr).to.include('--kind-image is for --cluster kind');
  });

  it('leaves a report to upload when the step alone is interrupted', async () => {
    const { step, outputs, ended } = start({ only: 'drain', jobs: '1' });
    const [, reports] = await until(() => /^reports=(.*)$/m.exec(outputs()));
    await until(() => existsSync(join(reports, 'run.json')));
    step.kill('SIGINT');
    const result = await ended;
    expect([result.exitCode, result.outputs]).to.deep.equal([3, `verdict=inconclusive\nreports=${reports}\n`]);
    expect(result.summary).to.include('the scenario did not run');
    expect(stepNamed('Upload').if).to.equal("always() && steps.judge.outputs.reports != ''");
  });

  it('saves the two programs whatever the verdict, and puts back the restriction that it lifted', () => {
    const [restore, save] = [stepNamed('Restore etcd'), stepNamed('Save etcd')];
    expect(save.with.path).to.equal(restore.with.path);
    expect(
      save.with.path
        .trim()
        .split('\n')
        .map((path) => basename(path)),
    ).to.deep.equal(['etcd', 'kube-apiserver']);
    for (const step of [save, stepNamed('Restore the restriction')]) expect(step.if).to.match(/^always\(\) && /);
    expect(stepNamed('Set up the sandbox').if).to.include("inputs.sandbox == 'true'");
  });
});
