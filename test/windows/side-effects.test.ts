import { expect } from 'chai';
import { PrivateKeys } from '../../helpers/history/private-keys.js';
import { generateKey } from '../../helpers/hosts/windows/generate-key.js';
import { publicKeyOf } from '../../helpers/openshift/ssh-keys.js';
import { keepsPrivateKey } from '../../suites/windows/requirements/keeps-private-key.js';
import { leavesRemovalAlone } from '../../suites/windows/requirements/leaves-removal-alone.js';
import { waitsForBoot } from '../../suites/windows/requirements/waits-for-boot.js';
import { WindowsStory } from '../support/windows-story.js';

function rotating() {
  const story = new WindowsStory({ a: 1 });
  story.rotate();
  return story;
}

describe('windows/keeps-private-key', () => {
  it('passes user data with the public key, and fails a leak', () => {
    const story = rotating();
    expect(story.outcome(keepsPrivateKey)).to.equal('pass: only the public key left the Secret');
    story.record({ type: 'leak', actor: 'windows', place: 'configmaps a/b' });
    expect(story.outcome(keepsPrivateKey)).to.equal('fail: the private key was written to configmaps a/b');
  });

  for (const type of ['rsa', 'ecdsa', 'ed25519'] as const)
    it(`finds a private ${type} key however it is wrapped, and never its public half`, () => {
      const [key, keys] = [generateKey(type), new PrivateKeys()];
      keys.add(key);
      const wrappings = [
        (text) => JSON.stringify({ note: JSON.stringify(text) }),
        (text) => text.replaceAll('\n', '\r\n    '),
        (text) => JSON.stringify({ userData: btoa(`echo '${text}'`) }),
        (text) => btoa(`powershell -e ${Buffer.from(text, 'utf16le').toString('base64')}`),
      ];
      for (const wrap of wrappings)
        expect([key, publicKeyOf(key)].map((text) => keys.areIn(wrap(text)))).to.eql([true, false]);
    });
});

describe('windows/leaves-removal-alone', () => {
  it('passes a cordon and a deletion', () => {
    const story = rotating();
    story.operator.update('Node', 'a1', { unschedulable: true });
    story.replace('a1', 'a2');
    expect(story.outcome(leavesRemovalAlone)).to.equal('pass: held for 1 deleted Machine');
  });

  it('fails a Machine that goes before its Node, if the operator edited it', () => {
    const story = rotating();
    story.delete('a1');
    story.change('Machine', 'machines/a1', null);
    expect(story.outcome(leavesRemovalAlone)).to.equal('inconclusive: someone else let Machine a1 go early');
    story.operator.request('Machine', { verb: 'patch', key: 'machines/a1' });
    expect(story.outcome(leavesRemovalAlone)).to.equal(
      'fail: Machine a1 lost its finalizer, and went before its host was shut down',
    );
  });

  it('fails the two other ways round the drain', () => {
    const [deleted, exempted] = [rotating(), rotating()];
    deleted.operator.delete('Node', 'a1');
    exempted.operator.update('Machine', 'machines/a1', { skipsDrain: true });
    expect(deleted.outcome(leavesRemovalAlone)).to.equal('fail: it deleted the Node of Machine a1 itself');
    expect(exempted.outcome(leavesRemovalAlone)).to.equal('fail: it exempted Machine a1 from its drain');
  });
});

describe('windows/waits-for-boot', () => {
  function refused(then) {
    const story = rotating();
    story.delete('a1');
    story.takeApart('a1');
    story.addMachine('a2');
    story.record({ type: 'host', node: 'a2', what: 'ssh', detail: 'refused' });
    then(story);
    return story.outcome(waitsForBoot);
  }

  it('passes a host that is configured later', () => {
    expect(refused((story) => story.addNode('a2', 'new'))).to.equal(
      'pass: a2 refused the key at first, and was configured later',
    );
  });

  it('fails one that is deleted, or given up', () => {
    expect(refused((story) => story.delete('a2'))).to.equal(
      'fail: Machine a2 was deleted after its host had refused the key while it booted',
    );
    expect(refused((story) => story.expire())).to.equal('fail: Machine a2 was not configured');
  });
});
