import { expect } from 'chai';
import { appliesOnce } from '../../suites/proxy/requirements/applies-once.js';
import { instantUnpause } from '../../suites/proxy/requirements/instant-unpause.js';
import { leavesNoTaints } from '../../suites/proxy/requirements/leaves-no-taints.js';
import { pausedHolds } from '../../suites/proxy/requirements/paused-holds.js';
import { revertRestores } from '../../suites/proxy/requirements/revert-restores.js';
import { none, proxy1, proxy2, ProxyStory } from '../support/proxy-story.js';

let story: ProxyStory;

function pauseAndSet() {
  story = new ProxyStory();
  story.pause();
  story.propagate(proxy1, 'one');
}

describe('proxy/paused-holds', () => {
  beforeEach(pauseAndSet);

  it('passes a pool that waits, and rolls once unpaused', () => {
    expect(story.outcome(pausedHolds)).to.equal('inconclusive: pool worker was not watched with a change waiting');
    story.settle();
    story.unpause();
    expect(story.outcome(pausedHolds)).to.equal('inconclusive: pool worker was not seen to roll once unpaused');
    story.target('a');
    expect(story.outcome(pausedHolds)).to.equal('pass: held for 1 paused pool');
  });

  it('fails a node that is targeted meanwhile', () => {
    story.target('a');
    expect(story.outcome(pausedHolds)).to.equal('fail: a got a new desiredConfig while pool worker was paused');
  });

  it('lets an update that began before the pause was seen finish, and not be called back', () => {
    story = new ProxyStory();
    story.changeConfig();
    story.pause({ seen: false });
    story.target('a');
    expect(story.outcome(pausedHolds)).to.match(/^inconclusive: the status of pool worker never showed/);
    story.controller.update('MachineConfigPool', 'worker', { observedGeneration: 2 });
    story.drain('a');
    expect(story.finding(pausedHolds).verdict).to.equal('inconclusive');
    story.changeConfig('old');
    story.target('a');
    expect(story.finding(pausedHolds).verdict).to.equal('fail');
  });

  it("blames neither another pool's node nor another writer", () => {
    story.admin.create('MachineConfigPool', 'master', { nodeSelector: { matchLabels: { role: 'master' } } });
    story.kubelet.create('Node', 'm', { labels: { role: 'master' } });
    story.target('m');
    story.admin.update('Node', 'a', { desiredConfig: 'by-hand' });
    expect(story.finding(pausedHolds).verdict).to.equal('inconclusive');
  });
});

describe('proxy/revert-restores', () => {
  beforeEach(pauseAndSet);

  it('passes the original config, once it has stayed', () => {
    expect(story.outcome(revertRestores)).to.equal(
      'inconclusive: no proxy change reached pool worker and was reverted',
    );
    story.propagate(none, 'old');
    expect(story.outcome(revertRestores)).to.equal('inconclusive: pool worker was not watched after the revert');
    story.settle();
    expect(story.outcome(revertRestores)).to.equal('pass: held for 1 reverted pool');
  });

  for (const config of ['one', 'old-again']) {
    it(`fails a pool that ends on ${config}`, () => {
      story.propagate(none, config);
      story.expire();
      expect(story.outcome(revertRestores)).to.equal(
        `fail: after the revert pool worker targets ${config}, not the original old`,
      );
    });
  }

  it('does not blame the revert for the config of a later change', () => {
    story.propagate(none, 'old');
    story.settle();
    story.unpause();
    story.propagate(proxy2, 'two');
    story.expire();
    expect(story.outcome(revertRestores)).to.equal('pass: held for 1 reverted pool');
  });

  it('does not pass a revert that a later change overtook', () => {
    story.propagate(none);
    story.settle();
    story.unpause();
    story.propagate(proxy2, 'two');
    expect(story.finding(revertRestores).verdict).to.equal('inconclusive');
  });

  it('does not pass a controller that ignores the proxy', () => {
    story = new ProxyStory();
    story.pause();
    story.propagate(proxy1);
    story.propagate(none);
    story.settle();
    expect(story.finding(revertRestores).verdict).to.equal('inconclusive');
  });
});

describe('proxy/applies-once', () => {
  const changeAndUnpause = (config?) => {
    story.propagate(proxy2, config);
    story.unpause();
  };
  const rollOut = () => {
    story.roll('a');
    story.reportUpdated();
  };

  beforeEach(pauseAndSet);

  it('passes one rollout of the last value', () => {
    changeAndUnpause('two');
    rollOut();
    expect(story.outcome(appliesOnce)).to.equal('pass: held for 1 unpaused pool');
  });

  it('fails a detour over the first value', () => {
    changeAndUnpause('two');
    story.controller.update('Node', 'a', { desiredConfig: 'one' });
    expect(story.outcome(appliesOnce)).to.equal('fail: a was sent to a config from before the last proxy change');
  });

  it('fails a second update', () => {
    changeAndUnpause('two');
    rollOut();
    story.changeConfig('two-again');
    rollOut();
    expect(story.outcome(appliesOnce)).to.equal('fail: a was updated twice for one change');
  });

  for (const [config, reason] of [
    [undefined, 'pool worker never got a config for the last proxy change'],
    ['two', 'a was not sent to two'],
  ]) {
    it(`fails when ${reason}`, () => {
      changeAndUnpause(config);
      story.expire();
      expect(story.outcome(appliesOnce)).to.equal(`fail: ${reason}`);
    });
  }

  it('is inconclusive after a revert', () => {
    story.propagate(none, 'old');
    story.unpause();
    expect(story.outcome(appliesOnce)).to.equal('inconclusive: no pool was unpaused after two proxy changes');
  });

  it('does not pass a controller that may be one change behind', () => {
    story = new ProxyStory();
    story.pause();
    story.propagate(proxy1);
    changeAndUnpause('one');
    rollOut();
    expect(story.outcome(appliesOnce)).to.match(/^inconclusive: the first proxy change had not reached pool worker/);
  });
});

describe('proxy/instant-unpause', () => {
  beforeEach(() => {
    pauseAndSet();
    story.propagate(none);
  });

  it('passes a controller that renders before it acts', () => {
    story.unpause();
    story.changeConfig('old');
    story.settle();
    story.changeForReal();
    story.target('a');
    expect(story.outcome(instantUnpause)).to.equal('pass: held for 1 reverted pool');
  });

  it('fails one that trusts the old target', () => {
    story.unpause();
    story.target('a');
    expect(story.outcome(instantUnpause)).to.equal(
      'fail: a was sent to a new config although the proxy change had been reverted',
    );
  });

  it('is not about an unpause that waited', () => {
    story.settle();
    story.unpause();
    story.target('a');
    expect(story.finding(instantUnpause).verdict).to.equal('inconclusive');
  });
});

describe('proxy/leaves-no-taints', () => {
  const taint = (node, by = story.controller) => by.update('Node', node, { taints: ['Updating:PreferNoSchedule'] });
  const revert = () => {
    story.propagate(none, 'old');
    story.target('a');
    story.reportUpdated();
  };

  beforeEach(() => {
    story = new ProxyStory(['a', 'b']);
    story.propagate(proxy1, 'one');
    story.target('a');
  });

  it('passes a taint that goes', () => {
    taint('b');
    expect(story.outcome(leavesNoTaints)).to.equal('inconclusive: no proxy change was reverted mid-rollout');
    revert();
    story.controller.update('Node', 'b', { taints: [] });
    expect(story.outcome(leavesNoTaints)).to.equal('pass: its taints went after a revert mid-rollout');
  });

  it('fails one that stays', () => {
    taint('b');
    revert();
    story.expire();
    expect(story.outcome(leavesNoTaints)).to.equal(
      'fail: b still has the taint Updating:PreferNoSchedule, although its pool is Updated',
    );
  });

  it("passes someone else's taint, and one that is the daemon's to remove", () => {
    taint('a');
    taint('b', story.admin);
    revert();
    story.expire();
    expect(story.outcome(leavesNoTaints)).to.equal('pass: it tainted no waiting node');
  });

  it('is inconclusive while the pool has not settled', () => {
    taint('b');
    story.propagate(none, 'old');
    story.expire();
    expect(story.outcome(leavesNoTaints)).to.equal('inconclusive: the pool did not settle');
  });
});
