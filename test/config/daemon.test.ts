import { expect } from 'chai';
import { sshKeysPath } from '../../helpers/openshift/ignition.js';
import { driftShows } from '../../suites/config/requirements/drift-shows.js';
import { failureRollsBack } from '../../suites/config/requirements/failure-rolls-back.js';
import { failureShows } from '../../suites/config/requirements/failure-shows.js';
import { hostMatches } from '../../suites/config/requirements/host-matches.js';
import { noNeedlessReboot } from '../../suites/config/requirements/no-needless-reboot.js';
import { resumes } from '../../suites/config/requirements/resumes.js';
import { revertRecovers } from '../../suites/config/requirements/revert-recovers.js';
import { updatesAnyHost } from '../../suites/config/requirements/updates-any-host.js';
import { ConfigStory } from '../support/config-story.js';
import { HostStory } from '../support/host-story.js';

const common = {
  files: { '/etc/a': 'one' },
  modes: { '/etc/a': 0o600 },
  keys: ['ann'],
  kernelArguments: ['x=1'],
  image: 'os-2',
};
const asked = { ...common, units: { 'a.service': { enabled: true } } };
const right = { ...common, enabled: ['a.service'] };

function updating(change = asked, os = 'rhcos') {
  const story = new ConfigStory().join(os);
  story.put('b', change);
  story.render('new', change);
  story.target('a');
  story.setState('Working');
  return story;
}

function updated(found, story = updating()) {
  story.arrive();
  story.find(found);
  return story;
}

describe('config/host-matches', () => {
  it('passes a host with what was asked for, whatever else it has gained', () => {
    const found = { ...right, files: { ...right.files, '/etc/a.backup': 'old' } };
    expect(updated(found).outcome(hostMatches)).to.equal('pass: held for 1 inspection');
  });

  for (const [wrong, text] of [
    [{ files: {} }, 'lacks /etc/a'],
    [{ modes: { '/etc/a': 0o666 } }, 'has /etc/a with mode 0666, not 0600'],
    [{ modes: { ...right.modes, [sshKeysPath]: 0o666 } }, `lets others write ${sshKeysPath}`],
    [{ enabled: [] }, 'has a.service disabled, not enabled'],
    [{ masked: ['sshd.service'] }, 'has sshd.service masked, not enabled'],
    [{ keys: [] }, 'lacks the SSH key ann'],
    [{ kernelArguments: [] }, 'lacks the kernel argument x=1'],
    [{ image: 'os-1' }, 'has the image os-1, not os-2'],
    [
      { staged: { image: 'os-9', kernelArguments: ['x=1'] } },
      'will boot a deployment that has the image os-9, not os-2',
    ],
    [{ files: { ...right.files, '/etc/own': undefined } }, 'lacks /etc/own, which no config manages'],
  ])
    it(`fails one that ${text}`, () => {
      expect(updated({ ...right, ...wrong }).outcome(hostMatches)).to.equal(`fail: a reports Done, but ${text}`);
    });

  it('wants a unit of the OS to stay enabled when a config only adds to it, and leaves a new unit open', () => {
    const undecided = { ...common, units: { 'sshd.service': {}, 'a.service': {} } };
    for (const enabled of [['a.service'], []])
      expect(updated({ ...common, enabled }, updating(undecided)).outcome(hostMatches)).to.match(/^pass/);
    const story = updating(undecided);
    story.arrive();
    story.find({ ...common, disabled: ['sshd.service'] });
    expect(story.outcome(hostMatches)).to.equal('fail: a reports Done, but has sshd.service disabled, not enabled');
  });

  it('fails what is left of a removed MachineConfig', () => {
    const story = updated(right);
    story.admin.delete('MachineConfig', 'b');
    story.render('old');
    expect(updated(right, story).outcome(hostMatches)).to.equal(
      'fail: a reports Done, but has /etc/a, which is not asked for; has a.service enabled, not disabled; has the SSH key ann, which is not asked for; and differs in 2 more',
    );
  });

  it("goes by the administrator's word, once the controller's time is up", () => {
    const story = new ConfigStory().join();
    story.put('b', { keys: ['ann'] });
    story.render('new');
    expect(updated({}, story).outcome(hostMatches)).to.match(/^inconclusive: the controller did not render/);
    story.expire();
    story.find();
    expect(story.outcome(hostMatches)).to.equal(
      'fail: a reports Done, but lacks the SSH key ann (its rendered config is wrong too)',
    );
  });

  it('asks no image and no kernel argument of RHEL', () => {
    expect(
      updated({ ...right, image: 'os-1', kernelArguments: [] }, updating(asked, 'rhel')).outcome(hostMatches),
    ).to.match(/^pass/);
  });

  it('fails a daemon that gives up on a sound config', () => {
    const story = updating();
    story.setState('Degraded', 'gzip is not supported');
    story.expire();
    expect(story.outcome(hostMatches)).to.equal('fail: a stayed Degraded: gzip is not supported');
  });

  it('blames nobody after an unknown command, or for a history from before its facts', () => {
    const [unknown, older] = [updating(), new HostStory()];
    unknown.run('a', 'bootc switch', 'unknown');
    older.inspect('a');
    expect(updated({}, unknown).outcome(hostMatches)).to.match(/^inconclusive: it is not known whether "bootc switch"/);
    expect(older.outcome(hostMatches)).to.equal('inconclusive: there was no inspection');
  });
});

describe('a command that keeps failing', () => {
  function failing() {
    const story = updating();
    story.cordon('a');
    story.fault('it fails').fire();
    story.host('a', 'command', 'rpm-ostree kargs', { effect: 'read', exitCode: 1, injected: true });
    return story;
  }

  function degraded(...findings) {
    const story = failing();
    story.setState('Degraded', 'it failed');
    story.settle(() => findings.forEach((found) => story.find(found)));
    return story;
  }

  it('must show as Degraded with a reason, and stay so', () => {
    const [silent, mute, flapping, done] = [failing(), failing(), degraded(), failing()];
    silent.expire();
    mute.setState('Degraded');
    mute.settle();
    flapping.setState('Working');
    done.arrive();
    expect([degraded(), silent, mute, flapping, done].map((story) => story.outcome(failureShows))).to.deep.equal([
      'pass: held for 1 failed update',
      'fail: a did not report Degraded while a command kept failing',
      'fail: a is Degraded, and gives no reason',
      'fail: a went from Degraded to Working while a command kept failing',
      'fail: a reported Done while a command kept failing',
    ]);
  });

  it('must leave the old config between two tries', () => {
    const half = { files: right.files, modes: right.modes };
    expect(degraded(half, {}, half).outcome(failureRollsBack)).to.equal('pass: held for 1 failed update');
    expect(degraded(half).outcome(failureRollsBack)).to.equal(
      'fail: a did not go back to its old config: it has /etc/a, which is not asked for',
    );
    expect(degraded({ staged: { image: 'os-2', kernelArguments: [] } }).outcome(failureRollsBack)).to.match(
      /^fail: .* will boot a deployment/,
    );
    expect(degraded().outcome(failureRollsBack)).to.match(/^inconclusive/);
  });

  it('must end Done and schedulable after a revert', () => {
    const [stuck, cordoned, back] = [degraded(), degraded(), degraded()];
    for (const story of [stuck, cordoned, back]) {
      story.admin.delete('MachineConfig', 'b');
      story.render('old');
      story.target('a');
    }
    back.uncordon('a');
    for (const story of [cordoned, back]) updated({}, story);
    for (const story of [stuck, cordoned]) story.expire();
    expect([stuck, cordoned, back].map((story) => story.outcome(revertRecovers))).to.deep.equal([
      'fail: a stayed Degraded: it failed',
      'fail: a stayed cordoned',
      'pass: held for 1 reverted update',
    ]);
  });
});

describe('config/updates-any-host', () => {
  it('needs an unusual host, and its update', () => {
    const stuck = updating(asked, 'rhel');
    stuck.expire();
    expect(stuck.outcome(updatesAnyHost)).to.equal('fail: a did not finish its update to new (state Working)');
    expect(updated(right, updating(asked, 'rhel')).outcome(updatesAnyHost)).to.equal('pass: held for 1 unusual host');
    expect(updated(right).outcome(updatesAnyHost)).to.equal('inconclusive: there was no unusual host');
  });
});

describe('config/resumes', () => {
  function outcomeAfterKill(found, { byReboot = false } = {}) {
    const story = updating();
    if (byReboot) story.reboot('a');
    story.process('daemon', 'stopped', { node: 'a' });
    return updated(found, story).outcome(resumes);
  }

  it('wants the whole update after a kill, which a reboot is not', () => {
    expect(outcomeAfterKill(right)).to.equal('pass: held for 1 kill');
    expect(outcomeAfterKill({ ...right, enabled: [] })).to.equal(
      'fail: a reports Done, but has a.service disabled, not enabled',
    );
    expect(outcomeAfterKill(right, { byReboot: true })).to.equal('inconclusive: there was no kill');
  });
});

describe('config/drift-shows', () => {
  function outcomeOf(...steps) {
    const story = new ConfigStory().join();
    for (const step of ['edit', ...steps]) {
      if (step === 'edit') story.host('a', 'edit', 'by hand', { edited: '/etc/base' });
      else story.setState(step, 'drift');
    }
    story.find();
    story.expire();
    return story.outcome(driftShows);
  }

  it('wants Degraded from the edit to the repair', () => {
    expect(outcomeOf('Degraded', 'edit', 'Done')).to.equal('pass: a got its config');
    expect(outcomeOf()).to.equal('fail: a did not report Degraded after /etc/base was edited');
    expect(outcomeOf('Degraded', 'Done', 'edit')).to.equal('fail: a reported Done while /etc/base was still edited');
    expect(outcomeOf('Degraded', 'edit')).to.equal('fail: a stayed Degraded: drift');
  });
});

describe('config/no-needless-reboot', () => {
  const keys = { keys: ['ann'] };

  function outcomeOf(disruption, found = keys) {
    const story = updating(keys);
    disruption(story);
    updated(found, story).settle();
    return story.outcome(noNeedlessReboot);
  }

  it('wants the key, and neither a drain nor a reboot', () => {
    expect(outcomeOf(() => undefined)).to.equal('pass: held for 1 host');
    expect(outcomeOf(() => undefined, { keys: [] })).to.equal('fail: a reports Done, but lacks the SSH key ann');
    expect(outcomeOf((story) => story.request('drain', 'a'))).to.equal('fail: a change of SSH keys drained a');
    expect(outcomeOf((story) => story.reboot('a'))).to.equal('fail: a change of SSH keys rebooted a');
  });
});
