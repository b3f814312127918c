import { expect } from 'chai';
import { daemonSetKey } from '../../helpers/openshift/names.js';
import { degradedTracksPause } from '../../suites/proxy/requirements/degraded-tracks-pause.js';
import { reachesDaemons } from '../../suites/proxy/requirements/reaches-daemons.js';
import { reconfigures } from '../../suites/proxy/requirements/reconfigures.js';
import { removalLeavesNothing } from '../../suites/proxy/requirements/removal-leaves-nothing.js';
import { revertNoMaintenance } from '../../suites/proxy/requirements/revert-no-maintenance.js';
import { none, proxy1, proxy2, ProxyStory } from '../support/proxy-story.js';

let story: ProxyStory;

function pause() {
  story = new ProxyStory();
  story.pause();
}

function outcomeOfExpiry(requirement) {
  story.expire();
  return story.outcome(requirement);
}

describe('proxy/revert-no-maintenance', () => {
  const revertAndUnpause = (config?) => {
    story.propagate(none, config);
    story.settle();
    story.unpause();
  };
  const outcomeWithWitness = () => {
    story.settle();
    story.changeForReal();
    story.target('a');
    return story.outcome(revertNoMaintenance);
  };

  beforeEach(pause);

  it('passes an untouched pool that was watched, and then rolls for a real change', () => {
    story.propagate(proxy1, 'one');
    revertAndUnpause('old');
    expect(story.outcome(revertNoMaintenance)).to.equal(
      'inconclusive: pool worker was not watched after it was unpaused',
    );
    story.settle();
    expect(story.outcome(revertNoMaintenance)).to.equal(
      'inconclusive: pool worker was not seen to roll for a real change',
    );
    expect(outcomeWithWitness()).to.equal('pass: held for 1 reverted pool');
  });

  it('fails an operator that sat on the revert', () => {
    story.propagate(proxy1, 'one');
    story.setProxy(none);
    story.settle();
    story.unpause();
    story.target('a');
    expect(story.outcome(revertNoMaintenance)).to.equal(
      'fail: a was sent to a new config although the proxy change had been reverted',
    );
  });

  it('fails a node that went there and back during the pause', () => {
    story.propagate(proxy1, 'one');
    story.roll('a');
    story.propagate(none, 'old');
    story.roll('a');
    story.settle();
    story.unpause();
    expect(outcomeWithWitness()).to.equal('fail: a was sent to a new config while pool worker was paused');
  });

  it('does not pass an operator that ignores the proxy', () => {
    story.setProxy(proxy1);
    revertAndUnpause();
    expect(outcomeWithWitness()).to.equal('inconclusive: the proxy change never reached pool worker');
  });

  it('does not pass a late revert that won the race with the rollout', () => {
    story.propagate(proxy1, 'one');
    revertAndUnpause();
    story.changeConfig('old');
    expect(outcomeWithWitness()).to.equal('inconclusive: the revert had not reached pool worker when it was unpaused');
  });

  it('is not about a change that stays, or an unpause that gave the revert no time', () => {
    for (const last of [proxy2, none]) {
      pause();
      story.propagate(proxy1, 'one');
      story.setProxy(last);
      if (last === proxy2) story.settle();
      story.unpause();
      story.target('a');
      expect(story.outcome(revertNoMaintenance)).to.match(/^inconclusive: no Updated pool was paused/);
    }
  });
});

describe('proxy/reaches-daemons', () => {
  const all = { ...proxy1, httpProxy: 'http://plain.invalid' };

  beforeEach(pause);

  it('passes settings that arrive', () => {
    story.propagate(proxy1);
    story.propagate(all);
    expect(story.outcome(reachesDaemons)).to.equal('pass: 2 settings reached the DaemonSet');
  });

  for (const [field, variable] of Object.entries({
    httpProxy: 'HTTP_PROXY',
    httpsProxy: 'HTTPS_PROXY',
    noProxy: 'NO_PROXY',
  })) {
    it(`fails a missing ${variable}`, () => {
      story.setProxy(all);
      story.tellDaemons({ ...all, [field]: undefined });
      expect(outcomeOfExpiry(reachesDaemons)).to.equal(
        `fail: the daemon's DaemonSet has no ${variable}, where the proxy has ${all[field]}`,
      );
    });
  }

  it('fails a missing DaemonSet', () => {
    story.setProxy(all);
    story.operator.delete('DaemonSet', daemonSetKey);
    expect(outcomeOfExpiry(reachesDaemons)).to.equal("fail: the daemon's DaemonSet does not exist");
  });

  it('fails an operator that has no DaemonSet before any proxy is set, once its time is up', () => {
    story.operator.delete('DaemonSet', daemonSetKey);
    expect(story.outcome(reachesDaemons)).to.match(/^inconclusive/);
    expect(outcomeOfExpiry(reachesDaemons)).to.equal("fail: the daemon's DaemonSet does not exist");
  });

  it('is inconclusive when a pool was not paused', () => {
    story.admin.create('MachineConfigPool', 'master');
    story.propagate(proxy1);
    expect(story.outcome(reachesDaemons)).to.equal('inconclusive: no proxy was set while the pools were paused');
  });
});

describe('proxy/reconfigures', () => {
  beforeEach(() => {
    pause();
    story.propagate(proxy1);
    story.setProxy(proxy2);
  });

  it('passes proxy 2 in both places', () => {
    story.tellDaemons(proxy2);
    story.tellController(proxy2);
    expect(story.outcome(reconfigures)).to.equal('pass: proxy 2 reached the DaemonSet and the ControllerConfig');
  });

  it('fails proxy 1 on the daemons', () => {
    story.tellController(proxy2);
    expect(outcomeOfExpiry(reconfigures)).to.equal(
      "fail: the daemon's DaemonSet has HTTPS_PROXY=http://one.invalid, where the proxy has http://two.invalid",
    );
  });

  it('fails proxy 1 in the ControllerConfig', () => {
    story.tellDaemons(proxy2);
    expect(outcomeOfExpiry(reconfigures)).to.equal('fail: the ControllerConfig still has the proxy http://one.invalid');
  });

  it('is inconclusive when proxy 1 never arrived', () => {
    pause();
    story.setProxy(proxy1);
    story.propagate(proxy2);
    expect(story.outcome(reconfigures)).to.match(/^inconclusive: no proxy that had reached the daemons was replaced/);
  });
});

describe('proxy/removal-leaves-nothing', () => {
  beforeEach(() => {
    story = new ProxyStory();
    story.propagate(proxy1);
    story.setProxy(none);
  });

  it('passes variables that came and went', () => {
    story.tellDaemons(none);
    expect(story.outcome(removalLeavesNothing)).to.equal('pass: the variables came and went');
  });

  for (const noProxy of ['.svc', '']) {
    it(`fails a leftover NO_PROXY=${noProxy}`, () => {
      story.tellDaemons({ ...none, noProxy });
      expect(outcomeOfExpiry(removalLeavesNothing)).to.equal(
        `fail: the daemon's DaemonSet still has NO_PROXY=${noProxy}`,
      );
    });
  }

  it('does not pass an operator that never set them', () => {
    story = new ProxyStory();
    story.setProxy(proxy1);
    story.setProxy(none);
    expect(story.outcome(removalLeavesNothing)).to.equal(
      'inconclusive: no proxy that had reached the daemons was removed',
    );
  });
});

describe('proxy/degraded-tracks-pause', () => {
  const change = (proxy, target) => {
    story.setProxy(proxy);
    story.controller.update('MachineConfigPool', 'master', { target });
  };

  beforeEach(() => {
    story = new ProxyStory([]);
    story.admin.create('MachineConfigPool', 'master', { current: 'old' });
    story.admin.update('MachineConfigPool', 'master', { paused: true });
    change(proxy1, 'one');
  });

  it('passes Degraded that comes and goes', () => {
    story.reportHealth({ Degraded: 'True' });
    change(none, 'old');
    story.reportHealth({ Degraded: 'False' });
    expect(story.outcome(degradedTracksPause)).to.equal(
      'pass: Degraded came with the change, and went with the revert',
    );
  });

  it('does not blame the revert for a later pause', () => {
    story.reportHealth({ Degraded: 'True' });
    change(none, 'old');
    for (const paused of [false, true]) story.admin.update('MachineConfigPool', 'master', { paused });
    change(proxy2, 'two');
    expect(outcomeOfExpiry(degradedTracksPause)).to.match(/^pass/);
  });

  it('fails an operator that stays healthy', () => {
    expect(outcomeOfExpiry(degradedTracksPause)).to.equal(
      'fail: the ClusterOperator has Available=True and Degraded=False while the paused master pool is behind',
    );
  });

  it('fails one that stops being Available', () => {
    story.reportHealth({ Available: 'False', Degraded: 'True' });
    expect(story.outcome(degradedTracksPause)).to.equal(
      'fail: the ClusterOperator stopped being Available over a paused pool',
    );
  });

  for (const [target, reason] of [
    ['old', 'the ClusterOperator has Available=True and Degraded=True while no paused pool is behind'],
    ['one', 'the master pool is still behind after the revert'],
  ]) {
    it(`fails when ${reason}`, () => {
      story.reportHealth({ Degraded: 'True' });
      change(none, target);
      expect(outcomeOfExpiry(degradedTracksPause)).to.equal(`fail: ${reason}`);
    });
  }

  it('does not pass Degraded that went before the revert', () => {
    story.reportHealth({ Degraded: 'True' });
    story.reportHealth({ Degraded: 'False' });
    change(none, 'old');
    expect(story.outcome(degradedTracksPause)).to.equal(
      'inconclusive: the ClusterOperator was not seen to stay Degraded until a revert',
    );
  });

  it('is inconclusive with no paused master pool', () => {
    pause();
    story.propagate(proxy1, 'one');
    expect(outcomeOfExpiry(degradedTracksPause)).to.equal('inconclusive: the paused master pool never fell behind');
  });
});
