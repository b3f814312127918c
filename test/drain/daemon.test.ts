import { expect } from 'chai';
import { hostWaits } from '../../suites/drain/requirements/host-waits.js';
import { oneReboot } from '../../suites/drain/requirements/one-reboot.js';
import { HostStory } from '../support/host-story.js';

let story: HostStory;

const steps = {
  requestDrain: () => story.request('drain', 'a'),
  requestUncordon: () => story.request('uncordon', 'a'),
  acknowledge: () => story.acknowledge('a'),
  drain: () => story.drain('a'),
  uncordon: () => play('requestUncordon', 'acknowledge'),
  write: () => story.findChanged('a', '/etc/motd'),
  read: () => story.run('a', 'rpm-ostree status', 'read'),
  unknown: () => story.run('a', 'bootc switch', 'unknown'),
  reboot: () => story.reboot('a'),
  arrive: () => story.report('a', 'Done', story.facts('Node', 'a').desiredConfig),
  finish: () => story.finish('a'),
};

function play(...names) {
  for (const name of names) steps[name]();
}

function begin(config, facts = {}) {
  story.controller.create('MachineConfig', config, { image: 'os-1', kernelArguments: [], files: {}, ...facts });
  story.changeConfig(config);
  story.target('a');
}

function rest() {
  story = new HostStory();
  story.controller.create('MachineConfig', 'old', { image: 'os-1', kernelArguments: [], files: { '/etc/base': 'b' } });
}

describe('drain/host-waits', () => {
  const early = 'fail: the host of a changed before its drain was acknowledged';
  const hasty = 'fail: a made new its currentConfig before its uncordon was acknowledged';
  const unknown =
    'it is not known whether "bootc switch" changes the host: declare it under host.commands in the target file';

  beforeEach(() => {
    rest();
    begin('new');
  });

  for (const [script, outcome] of [
    ['read drain write reboot uncordon arrive', 'pass: held for 1 rebooting update'],
    ['requestDrain write acknowledge reboot finish', `${early}: a change of /etc/motd`],
    ['reboot', `${early}: systemctl reboot`],
    ['drain reboot requestUncordon arrive acknowledge', hasty],
    ['drain arrive reboot uncordon', hasty],
    ['drain uncordon drain reboot arrive', hasty],
    ['drain write uncordon reboot arrive', 'fail: a was rebooted after its drain had been undone'],
    ['drain uncordon drain reboot finish', 'pass: held for 1 rebooting update'],
    ['write arrive', 'inconclusive: no update rebooted its host'],
    ['drain reboot', 'inconclusive: a did not finish its update'],
    ['unknown drain reboot finish', `inconclusive: ${unknown}`],
    ['unknown reboot', `${early}: systemctl reboot`],
  ]) {
    it(`${script}: ${outcome.split(':')[0]}`, () => {
      play(...script.split(' '));
      expect(story.outcome(hostWaits)).to.equal(outcome);
    });
  }

  it('does not blame a file that may have changed after the acknowledgement, or before the update', () => {
    story.findChanged('a', '/etc/before', story.rv - 1);
    play('requestDrain');
    const lastScan = story.rv;
    play('acknowledge');
    story.findChanged('a', '/etc/motd', lastScan);
    play('reboot', 'finish');
    expect(story.finding(hostWaits).verdict).to.equal('pass');
  });

  it('lets a drain of an abandoned update stand for the next', () => {
    play('drain');
    begin('newer');
    play('write', 'reboot', 'finish');
    expect(story.outcome(hostWaits)).to.equal('pass: held for 1 rebooting update');
  });

  it('wants a drain of its own for the update after a finished one', () => {
    play('drain', 'reboot', 'finish');
    begin('newer');
    play('reboot');
    expect(story.outcome(hostWaits)).to.equal(`${early}: systemctl reboot`);
  });
});

describe('drain/one-reboot', () => {
  const wanted = { image: 'os-2', kernelArguments: ['nlc=1'], files: { '/etc/motd': 'm' } };
  const update = (config, facts, found = facts) => {
    begin(config, facts);
    play('drain', 'reboot', 'finish');
    story.inspect('a', found);
  };

  beforeEach(rest);

  it('passes one reboot for each change, and ignores files that no change touched', () => {
    update('new', { files: { '/etc/base': 'b', '/etc/motd': 'm' } }, { files: wanted.files });
    update('newer', wanted, { ...wanted, kernelArguments: ['root=/dev/vda', 'nlc=1'] });
    expect(story.outcome(oneReboot)).to.equal('pass: held for 2 changes');
  });

  it('passes a file that is put in place with no reboot', () => {
    begin('new', { files: wanted.files });
    play('write', 'arrive');
    story.inspect('a', { files: wanted.files });
    expect(story.outcome(oneReboot)).to.equal('pass: held for 1 change');
  });

  it('fails a second reboot, even after Done or beside an unknown command', () => {
    update('new', wanted);
    play('unknown', 'reboot');
    expect(story.outcome(oneReboot)).to.equal('fail: one change rebooted a more than once');
  });

  for (const [found, reason] of [
    [{ image: 'os-1' }, 'it runs the image os-1'],
    [{ kernelArguments: [] }, 'it booted without the kernel argument nlc=1'],
    [{ files: {} }, '/etc/motd is missing'],
    [{ files: { '/etc/motd': 'x' } }, '/etc/motd is different'],
  ]) {
    it(`fails a host of which "${reason}"`, () => {
      update('new', wanted, { ...wanted, ...found });
      expect(story.outcome(oneReboot)).to.equal(`fail: a reports new, but ${reason}`);
    });

    it('fails it also when a later update undid the change', () => {
      update('new', wanted);
      update('newer', wanted, { ...wanted, ...found });
      expect(story.outcome(oneReboot)).to.equal(`fail: a reports newer, but ${reason}`);
    });
  }

  it('fails an update that does not end', () => {
    begin('new', wanted);
    play('drain', 'reboot');
    story.expire();
    expect(story.outcome(oneReboot)).to.equal('fail: a stayed cordoned');
  });

  it('is inconclusive with no change, with no inspection, and when an unknown command may have done the work', () => {
    expect(story.outcome(oneReboot)).to.equal('inconclusive: there was no change');
    begin('new', wanted);
    story.inspect('a');
    play('drain', 'reboot', 'finish');
    expect(story.outcome(oneReboot)).to.equal('inconclusive: the host of a was not inspected after its update');
    play('unknown');
    story.inspect('a');
    expect(story.outcome(oneReboot)).to.match(/^inconclusive: it is not known whether "bootc switch"/);
  });
});
