import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { controller, folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

async function mocha(args, env = {}) {
  const options = {
    cwd: packageRoot,
    preferLocal: true,
    env: { NLC_OUT: newFolder(), ...env },
    reject: false,
    all: true,
  };
  const { exitCode, stdout, all } = await execa(
    'mocha',
    ['suites/drain/drain.spec.ts', '--reporter=json', ...args],
    options,
  );
  expect(stdout, all).to.match(/^\{/);
  const { passes, failures, pending } = JSON.parse(stdout);
  const titles = (tests) => tests.map(({ title }) => title);
  return {
    exitCode,
    pass: titles(passes),
    fail: titles(failures),
    pending: titles(pending),
    message: failures[0]?.err.message,
  };
}

describe('a spec file under plain Mocha', () => {
  const main = join(packageRoot, 'dist/targets/reference/main.js');
  const lines = [
    'timing: { settle: 500ms, progress: 5s }',
    "variables: { bug: '' }",
    controller(`[node, '${main}', controller, '--defect=\${bug}']`),
  ];
  const cwd = folderWith({
    'controller.yaml': targetFile(...lines),
    'expects.yaml': targetFile(...lines, 'expectedFailures: { drain/recordons: It is known. }'),
  });

  it('gives the verdicts of nlc run, for a target that takes --set and lacks a role', async () => {
    const ids = ['drain/host-waits', 'drain/recordons', 'drain/keeps-foreign-taints'];
    const flags = ['--target', join(cwd, 'controller.yaml'), '--set', 'bug=cordon-once'];
    const run = await nlc(['run', ...flags, '--only', ids.join(), '--out', 'out'], { cwd });
    const { requirements } = readReport(join(cwd, 'out'));
    const having = (wanted) =>
      requirements.filter(({ id, verdict }) => ids.includes(id) && verdict === wanted).map(({ id }) => id);
    const verdicts = { exitCode: run.exitCode, pass: having('pass'), fail: having('fail'), pending: having('skipped') };
    expect(verdicts).to.deep.equal({ exitCode: 1, pass: [ids[2]], fail: [ids[1]], pending: [ids[0]] });
    const underMocha = await mocha([...flags, '-g', ids.join('|')]);
    expect(underMocha).to.deep.include(verdicts);
    expect(underMocha.message).to.include('drain/recordons: worker-1 was uncordoned mid-drain');
  });

  it("finds a requirement by a scenario's title, plays no more than that, and excuses an expected failure", async () => {
    const env = { NLC_TARGET: join(cwd, 'expects.yaml'), NLC_SET: 'bug=cordon-once', NLC_OUT: newFolder() };
    expect(await mocha(['-g', 'someone uncordons'], env)).to.deep.include({
      exitCode: 0,
      fail: [],
      pending: ['drain/recordons'],
    });
    const { scenarios, requirements } = readReport(env.NLC_OUT);
    expect(scenarios.map(({ id }) => id)).to.deep.equal(['drain/someone-uncordons-a-node-mid-drain']);
    expect(requirements.find(({ id }) => id === 'drain/recordons').failedAsExpected).to.equal(true);
  });

  it('has only pending tests when the target lacks every role that they need', async () => {
    const result = await mocha(['--target', join(cwd, 'controller.yaml'), '-g', 'host-waits']);
    expect(result).to.deep.include({ exitCode: 0, pass: [], fail: [], pending: ['drain/host-waits'] });
  });
});
