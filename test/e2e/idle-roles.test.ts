import { expect } from 'chai';
import { BackgroundRun } from '../support/background-run.js';
import { targetFile } from '../support/files.js';

describe('a daemon, an operator and a Windows operator that only sleep', () => {
  it('pass nothing', async () => {
    const target = targetFile(
      'timing: { settle: 250ms, progress: 250ms }',
      'roles:',
      // These two wait for a stand-in controller, whose longer timing holds unless a role has its own.
      "  daemon: { command: [sleep, 1000], timing: { progress: 750ms }, sandbox: false, env: { ROOT: '${hostRoot}' } }",
      '  operator: { command: [sleep, 1000], timing: { progress: 750ms } }',
      '  windows: { command: [sleep, 1000] }',
    );
    const ids = [
      'scale/node-joins',
      'scale/done-means-idle',
      'proxy/revert-no-maintenance',
      'windows/user-data-follows-key',
      'windows/deletes-only-for-cause',
    ];
    const run = new BackgroundRun(['--target', 't.yaml', '--only', ids.join()], { files: { 't.yaml': target } });
    const { exitCode, all } = await run.ended;
    expect(exitCode, all).to.equal(1);
    expect(run.outcomes).to.have.all.keys(ids).and.include({
      'windows/user-data-follows-key': 'fail: windows-user-data does not exist',
    });
    for (const outcome of Object.values(run.outcomes))
      expect(outcome)
        .to.match(/^(fail|inconclusive): /)
        .and.not.match(/the (harness|checker) broke/);
  });
});
