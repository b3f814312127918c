import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { folderWith, targetFile } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

const id = 'drain/recordons';

/** The reference, with a defect at the clock rates that match. */
function buggyAt(rates, defect = 'cordon-once') {
  const script = `#!/bin/sh
case "\${NLC_CLOCK_RATE:-1}" in ${rates}) defect=${defect};; esac
exec "${process.execPath}" "${join(packageRoot, 'dist/targets/reference/main.js')}" controller "--defect=$defect"
`;
  const target = targetFile('timing: { settle: 600ms, progress: 10s }', 'roles: { controller: { command: [./main] } }');
  return ['--target', join(folderWith({ main: script, 'nlc.yaml': target }), 'nlc.yaml'), '--clock-rate', '10'];
}

async function play(command, ...flags) {
  const out = newFolder();
  const ran = await nlc([command, ...flags, '--jobs', '1', '--seed', '1', '--out', out]);
  const report = readReport(out);
  const [result] = report.requirements.filter(({ verdict }) => verdict === 'fail' || verdict === 'inconclusive');
  return { ...ran, out, report, result };
}

describe('--clock-rate', function () {
  this.timeout(180_000);

  it('counts a failure that repeats at rate 1, by the history of that replay', async () => {
    const { exitCode, all, out, report, result } = await play('run', ...buggyAt('*'), '--only', id);
    expect([exitCode, result.id, result.verdict], all).to.deep.equal([1, id, 'fail']);
    expect(report.scenarios.map(({ timing }) => timing.settleMs)).to.deep.equal([600]);
    expect(readFileSync(join(out, 'report.html'), 'utf8')).to.include('clock rate 10');
    expect((await nlc(['check', out])).exitCode).to.equal(1);
  });

  it('leaves one that does not repeat inconclusive, by the history that showed it', async () => {
    const { exitCode, all, report, result } = await play('dev', '--once', ...buggyAt('10'), '--only', id);
    expect([exitCode, result.id, result.verdict], all).to.deep.equal([3, id, 'inconclusive']);
    expect(all).to.include('no replay at rate 1 has shown it again').and.not.include('✗');
    expect(report.scenarios.map(({ timing }) => timing.settleMs)).to.deep.equal([510]);
  });

  it('confirms what exploring finds at rate 1', async () => {
    const only = ['--only', 'drain/evicts-only-its-node', '--budget', '2m', '--bail'];
    const { exitCode, all } = await play('explore', ...buggyAt('*', 'evict-everywhere'), ...only);
    expect(exitCode, all).to.equal(1);
  });

  for (const command of ['run', 'explore', 'dev'])
    it(`is refused by nlc ${command} for a program that was not built for it`, async () => {
      const { exitCode, stderr } = await nlc([command, '--clock-rate', '10']);
      expect(exitCode).to.equal(2);
      expect(stderr).to.match(/The controller, .*, was not built for --clock-rate.*nlc overlay/);
    });

  for (const [flags, message] of [
    [['run', '--clock-rate', '0'], 'from 1 to 100'],
    [['run', '--clock-rate', '10', '--cluster', 'existing'], '--clock-rate is for --cluster local or kind'],
    [['dev', '--clock-rate', '10', '--manual', 'controller'], 'cannot be used with'],
  ])
    it(`refuses ${flags.join(' ')}`, async () => {
      const { exitCode, stderr } = await nlc(flags);
      expect([exitCode, stderr.includes(message)], stderr).to.deep.equal([2, true]);
    });
});
