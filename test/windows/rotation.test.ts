import { expect } from 'chai';
import { privateKeySecret, userDataSecret } from '../../helpers/openshift/names.js';
import { deletesOnlyForCause } from '../../suites/windows/requirements/deletes-only-for-cause.js';
import { logsInWithNewKey } from '../../suites/windows/requirements/logs-in-with-new-key.js';
import { rotationCompletes } from '../../suites/windows/requirements/rotation-completes.js';
import { toleratesStrayMachine } from '../../suites/windows/requirements/tolerates-stray-machine.js';
import { userDataFirst } from '../../suites/windows/requirements/user-data-first.js';
import { userDataFollowsKey } from '../../suites/windows/requirements/user-data-follows-key.js';
import { WindowsStory } from '../support/windows-story.js';

let story: WindowsStory;

const begin = () => void (story = new WindowsStory());

function outcomeOfExpiry(requirement) {
  story.expire();
  return story.outcome(requirement);
}

describe('windows/rotation-completes', () => {
  beforeEach(() => {
    begin();
    story.rotate();
    story.replace('a1', 'a3');
  });

  it('passes when each Machine was replaced', () => {
    expect(story.outcome(rotationCompletes)).to.match(/^inconclusive: the scenario ended before/);
    story.replace('a2', 'a4');
    expect(story.outcome(rotationCompletes)).to.equal('pass: 2 Machines replaced once, and on the new key');
  });

  it('fails a Machine that is only given the new hash', () => {
    story.operator.update('Node', 'a2', { keyHash: 'new' });
    expect(outcomeOfExpiry(rotationCompletes)).to.equal('fail: Machine a2 was not replaced');
  });

  it('fails a replacement on the old key', () => {
    story.replace('a2', 'a4', 'old');
    expect(outcomeOfExpiry(rotationCompletes)).to.equal('fail: Machine a4 is not on the new key');
  });

  it('fails a set that stays short', () => {
    story.delete('a2');
    story.takeApart('a2');
    expect(outcomeOfExpiry(rotationCompletes)).to.equal('fail: Machine a3 is in a set that is short of its replicas');
  });

  it('fails a replacement that is replaced', () => {
    story.delete('a3');
    expect(story.outcome(rotationCompletes)).to.equal('fail: the replacement a3 was replaced again');
  });

  it('is inconclusive with no new key, or no Machine', () => {
    story = new WindowsStory({});
    story.saveKey('old');
    expect(story.outcome(rotationCompletes)).to.equal('inconclusive: the key was not replaced');
    story.rotate();
    expect(story.outcome(rotationCompletes)).to.equal('inconclusive: there was no Windows Machine');
  });
});

describe('windows/user-data-follows-key', () => {
  beforeEach(() => {
    begin();
    story.saveKey('new');
  });

  it('passes user data that follows', () => {
    expect(story.finding(userDataFollowsKey).verdict).to.equal('inconclusive');
    story.writeUserData('new');
    expect(story.outcome(userDataFollowsKey)).to.equal('pass: it followed 2 keys');
  });

  it('fails a key that was skipped, though the next is followed', () => {
    story.expire();
    story.saveKey('newer');
    story.writeUserData('newer');
    expect(story.outcome(userDataFollowsKey)).to.equal('fail: windows-user-data does not hold the new public key');
  });

  it('fails user data that keeps the old key too', () => {
    story.writeUserData('new', 'old');
    expect(outcomeOfExpiry(userDataFollowsKey)).to.equal('fail: windows-user-data still holds an old key');
  });

  it('fails user data that is gone', () => {
    story.operator.delete('Secret', userDataSecret);
    expect(outcomeOfExpiry(userDataFollowsKey)).to.equal('fail: windows-user-data does not exist');
  });
});

describe('windows/user-data-first', () => {
  beforeEach(begin);

  it('passes deletions after the write', () => {
    story.rotate();
    expect(story.outcome(userDataFirst)).to.equal('inconclusive: there was no deletion');
    story.replaceBoth();
    expect(story.outcome(userDataFirst)).to.equal('pass: held for 2 deletions');
  });

  it('fails a deletion before it', () => {
    story.saveKey('new');
    story.delete('a1');
    story.writeUserData('new');
    expect(story.outcome(userDataFirst)).to.equal(
      'fail: Machine a1 was deleted while the user data still held the old key',
    );
  });

  it('takes no deletion before the new key for a witness', () => {
    story.delete('a1');
    story.rotate();
    expect(story.outcome(userDataFirst)).to.equal('inconclusive: no deletion followed a new key');
  });
});

describe('windows/logs-in-with-new-key', () => {
  const logIn = (keyHash?) => story.record({ type: 'host', node: 'a2', what: 'ssh', detail: 'a login', keyHash });

  beforeEach(() => {
    story = new WindowsStory({ a: 1 });
    story.rotate();
    story.delete('a1');
    story.takeApart('a1');
    story.addMachine('a2');
  });

  it('passes a login with the new key, also after a refused one', () => {
    logIn();
    logIn('new');
    story.addNode('a2', 'new');
    expect(story.outcome(logsInWithNewKey)).to.equal('pass: it logged in to a2 with the new key, and configured it');
  });

  it('fails when every login is refused', () => {
    logIn();
    expect(outcomeOfExpiry(logsInWithNewKey)).to.equal('fail: a2 refused every login: Machine a2 was not configured');
  });

  it('fails a login that configures nothing', () => {
    logIn('new');
    expect(outcomeOfExpiry(logsInWithNewKey)).to.equal('fail: Machine a2 was not configured');
  });

  it('does not pass a Node that came with no login', () => {
    story.addNode('a2', 'new');
    expect(story.outcome(logsInWithNewKey)).to.equal('inconclusive: no replacement had to be configured over SSH');
  });
});

describe('windows/deletes-only-for-cause', () => {
  const needless = 'fail: Machine a1 was deleted although the key had not changed';
  const saveAndWatch = (key?) => {
    story.saveKey(key);
    story.settle();
  };

  beforeEach(begin);

  it('passes an operator that sits still for both, and deletes for a new key', () => {
    saveAndWatch('old');
    saveAndWatch();
    story.rotate();
    expect(story.outcome(deletesOnlyForCause)).to.equal('inconclusive: it deleted nothing for a new key either');
    story.replaceBoth();
    expect(story.outcome(deletesOnlyForCause)).to.equal(
      'pass: it deleted Machines for a new key, and for nothing else',
    );
  });

  it('is inconclusive when it was watched after one of them only', () => {
    saveAndWatch('old');
    story.saveKey();
    story.rotate();
    story.replaceBoth();
    expect(story.outcome(deletesOnlyForCause)).to.match(/^inconclusive: it was not watched after both/);
  });

  for (const [what, provoke] of Object.entries({
    'the same key': () => story.saveKey('old'),
    'an unreadable key': () => story.saveKey(),
    'the same key after an unreadable one': () => [undefined, 'old'].forEach((key) => story.saveKey(key)),
    'a deleted Secret': () => story.admin.delete('Secret', privateKeySecret),
    'a Node that it wiped itself': () =>
      story.operator.update('Node', 'a1', { keyHash: '', windowsVersion: undefined }),
  })) {
    it(`fails a deletion for ${what}`, () => {
      provoke();
      story.delete('a1');
      expect(story.outcome(deletesOnlyForCause)).to.equal(needless);
    });
  }

  it('fails the deletion of a replacement that has the new key, and not of one that has the old', () => {
    story.rotate();
    story.replace('a1', 'a3', 'old');
    story.replace('a3', 'a4');
    expect(story.finding(deletesOnlyForCause).verdict).to.equal('inconclusive');
    story.delete('a4');
    expect(story.outcome(deletesOnlyForCause)).to.equal(needless.replace('a1', 'a4'));
  });

  it('fails the deletion of a Linux Machine, even for a new key', () => {
    story.addMachine('linux', { windows: false });
    story.rotate();
    story.delete('linux');
    expect(story.outcome(deletesOnlyForCause)).to.equal('fail: the Linux Machine linux was touched');
  });
});

describe('windows/tolerates-stray-machine', () => {
  beforeEach(() => {
    begin();
    story.addConfigured('stray', 'old', { set: undefined });
    story.rotate();
  });

  it('passes a rotation, whether it deletes the stray or not', () => {
    story.replaceBoth();
    expect(story.outcome(toleratesStrayMachine)).to.equal('pass: 2 Machines replaced once, and on the new key');
    story.delete('stray');
    expect(story.finding(toleratesStrayMachine).verdict).to.equal('pass');
  });

  it('fails a crash, though the rotation ends', () => {
    story.process('windows', 'exited', { detail: 'code 2' });
    story.replaceBoth();
    expect(story.outcome(toleratesStrayMachine)).to.equal(
      'fail: the operator exited with code 2 beside the ownerless Machine stray',
    );
  });

  it('fails a stall', () => {
    expect(outcomeOfExpiry(toleratesStrayMachine)).to.equal('fail: Machine a1 was not replaced');
  });

  it('is inconclusive with no stray', () => {
    begin();
    expect(story.outcome(toleratesStrayMachine)).to.equal(
      'inconclusive: there was no Windows Machine without an owner',
    );
  });
});
