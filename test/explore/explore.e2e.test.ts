import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folderWith } from '../support/files.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

const verdictOf = (folder, id) => readReport(folder).requirements.find((result) => result.id === id).verdict;

describe('nlc explore', function () {
  this.timeout(240_000);
  const id = 'drain/uncordon-ack-true';
  const out = newFolder();
  let explored;
  let finding;

  before(async () => {
    const defect = ['--defect', 'ack-failed-uncordon'];
    explored = await nlc(['explore', ...defect, '--only', id, '--bail', '--seed', '1', '--jobs', '1', '--out', out]);
    [finding] = JSON.parse(readFileSync(join(out, 'exploration.json'), 'utf8')).findings;
  });

  it('finds a defect, confirms it, and tells how much it covered', () => {
    expect(explored.exitCode, explored.all).to.equal(1);
    expect(finding).to.include({ requirement: id, confirmed: true });
    expect(finding.schedule.write).to.include({ field: 'unschedulable', to: false });
    expect(explored.stdout).to.match(/Explored: \d+ of \d+ schedules tried \(\d+%\)/);
    expect(explored.stdout).to.include(`--schedule ${finding.file} --only ${id}`);
  });

  it('saves a run that nlc check judges alike', async () => {
    const { exitCode, stdout } = await nlc(['check', out]);
    expect(exitCode).to.equal(1);
    expect(stdout).to.include('The reports agree');
  });

  it('saves a schedule that the correct reference passes', async () => {
    const replayed = newFolder();
    const { exitCode, all } = await nlc(['run', '--schedule', finding.file, '--out', replayed]);
    expect([exitCode, verdictOf(replayed, id)], all).to.deep.equal([0, 'pass']);
  });

  it('refuses a replay that would replace its schedule', async () => {
    const { exitCode, stderr } = await nlc(['run', '--schedule', finding.file, '--out', out]);
    expect([exitCode, stderr]).to.deep.equal([
      2,
      `nlc: --out ${out} would replace ${finding.file}, which is being read. Name another folder.`,
    ]);
  });
});

describe('nlc run --schedule', function () {
  this.timeout(120_000);
  const replay = async (schedule, ...args) => {
    const cwd = folderWith({
      's.json': JSON.stringify({ version: 1, workload: 'drain', step: 'rollout', ...schedule }),
    });
    return nlc(['run', '--schedule', 's.json', '--out', 'out', ...args], { cwd });
  };

  const eviction = { verb: 'create', resource: 'pods', subresource: 'eviction' };

  it('puts two disturbances on one write: a lost reply under a stale watch', async () => {
    const write = { verb: 'update', resource: 'nodes', field: 'desiredConfig' };
    const and = { disturbance: 'timeout-after-commit', write };
    const schedule = { role: 'controller', disturbance: 'stale-watch', write, and, breaks: ['drain/max-unavailable'] };
    const { exitCode, all } = await replay(schedule, '--defect', 'next-node-on-timeout');
    expect(exitCode, all).to.equal(1);
    expect(all).to.include('stale-watch at update nodes desiredConfig in rollout, and timeout-after-commit at');
  });

  it('fails a controller that a kill leaves stuck', async () => {
    const { exitCode, all } = await replay(
      { role: 'controller', disturbance: 'kill', write: eviction },
      '--defect',
      'skip-cordoned-at-start',
    );
    expect(exitCode, all).to.equal(1);
    expect(all).to.match(/drain\/recovers +worker-\d got no acknowledgement/);
  });

  const cordon = { verb: 'update', resource: 'nodes', field: 'unschedulable', to: true };
  const uncordonRequest = { verb: 'update', resource: 'nodes', field: 'desiredDrain', prefix: 'uncordon-' };
  for (const [defect, id, schedule] of [
    ['ack-terminating-pods', 'drain/drain-ack-true', { role: 'controller', disturbance: 'slow-pod', write: eviction }],
    [
      'done-before-uncordon',
      'drain/host-waits',
      { role: 'daemon', disturbance: 'slow-acknowledgement', write: uncordonRequest },
    ],
    ['plan-rollout-once', 'drain/recovers', { role: 'controller', disturbance: 'add-node', write: cordon }],
    ['count-running', 'windows/one-at-a-time', { role: 'windows', workload: 'windows', step: undefined }],
    ['hash-generation', 'proxy/revert-restores', { role: 'controller', workload: 'proxy', step: undefined }],
  ]) {
    it(`fails ${defect} by ${schedule.disturbance ?? 'the workload alone'}`, async () => {
      const { exitCode, all } = await replay({ ...schedule, breaks: [id] }, '--defect', defect);
      expect(exitCode, all).to.equal(1);
      expect(all).to.include(`✗ ${id}`);
    });
  }

  it('passes a daemon whose node is given another role at its reboot', async () => {
    const { exitCode, all } = await replay({ role: 'daemon', disturbance: 'add-role', command: 'systemctl reboot' });
    expect(exitCode, all).to.equal(0);
    expect(all).to.include('held for');
  });

  it('is inconclusive when its point never comes', async () => {
    const { exitCode, all } = await replay({
      role: 'daemon',
      disturbance: 'fail-command',
      command: 'rpm-ostree reset',
    });
    expect(exitCode, all).to.equal(3);
    expect(all).to.include('the target never came to rpm-ostree reset');
  });
});
