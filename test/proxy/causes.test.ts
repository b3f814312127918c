import { expect } from 'chai';
import { deploymentKey } from '../../helpers/openshift/names.js';
import { degradedForCause } from '../../suites/proxy/requirements/degraded-for-cause.js';
import { reachesController } from '../../suites/proxy/requirements/reaches-controller.js';
import { removalLeavesNothing } from '../../suites/proxy/requirements/removal-leaves-nothing.js';
import { none, proxy1, ProxyStory } from '../support/proxy-story.js';

describe('proxy/degraded-for-cause', () => {
  const timeOut = (story) =>
    story.operator.request('DaemonSet', { verb: 'update', ...story.fault('timeout').hit('timeout-before-commit') });

  function behind() {
    const story = new ProxyStory();
    story.admin.create('MachineConfigPool', 'master', { paused: true, target: 'new', current: 'old' });
    return story;
  }

  it('passes one timeout that does not show, and fails one that does', () => {
    const story = new ProxyStory();
    timeOut(story);
    story.settle();
    expect(story.outcome(degradedForCause)).to.equal('pass: it stayed healthy through a timeout');
    story.reportHealth({ Degraded: 'True' });
    expect(story.outcome(degradedForCause)).to.equal(
      'fail: the ClusterOperator went Degraded with no cause but one failed request',
    );
  });

  it('takes repeated failures, or a Degraded node, for a cause', () => {
    const [outage, failed] = [new ProxyStory(), new ProxyStory()];
    for (const story of [outage, outage]) timeOut(story);
    failed.daemon.update('Node', 'a', { state: 'Degraded' });
    for (const story of [outage, failed]) {
      story.reportHealth({ Degraded: 'True' });
      expect(story.outcome(degradedForCause)).not.to.match(/^fail/);
    }
  });

  it('fails a paused worker pool as a cause', () => {
    const story = new ProxyStory();
    story.pause();
    story.changeConfig();
    story.reportHealth({ Degraded: 'True' });
    expect(story.outcome(degradedForCause)).to.equal('fail: the ClusterOperator went Degraded with no cause');
  });

  it('fails a condition that clears while its cause holds', () => {
    const story = behind();
    story.reportHealth({ Degraded: 'True' });
    story.settle();
    expect(story.outcome(degradedForCause)).to.match(/^pass/);
    story.reportHealth({ Degraded: 'False' });
    expect(story.outcome(degradedForCause)).to.equal(
      'fail: the ClusterOperator stopped being Degraded while the paused master pool was behind',
    );
  });

  it('allows reports that come late', () => {
    const story = behind();
    story.controller.update('MachineConfigPool', 'master', { target: 'old' });
    story.controller.update('MachineConfigPool', 'master', { target: 'newer' });
    for (const Degraded of ['True', 'False', 'True']) story.reportHealth({ Degraded });
    expect(story.outcome(degradedForCause)).not.to.match(/^fail/);
  });
});

describe('proxy/reaches-controller', () => {
  it('fails a Deployment that lacks the proxy', () => {
    const story = new ProxyStory();
    story.operator.create('Deployment', deploymentKey);
    story.propagate(proxy1);
    story.expire();
    expect(story.outcome(reachesController)).to.equal(
      "fail: the controller's Deployment has no HTTPS_PROXY, where the proxy has http://one.invalid",
    );
  });

  it('passes one that has it, until it keeps it for too long', () => {
    const story = new ProxyStory();
    story.propagate(proxy1);
    story.operator.create('Deployment', deploymentKey, proxy1);
    expect(story.outcome(reachesController)).to.match(/^pass/);
    story.propagate(none);
    story.expire();
    expect(story.outcome(reachesController)).to.equal(
      "fail: the controller's Deployment has HTTPS_PROXY=http://one.invalid, where the proxy has none",
    );
  });
});

describe('proxy/removal-leaves-nothing', () => {
  it('fails a variable that stays when only its field is emptied', () => {
    const story = new ProxyStory();
    story.propagate({ ...proxy1, httpProxy: 'http://plain.invalid' });
    story.setProxy(proxy1);
    story.expire();
    expect(story.outcome(removalLeavesNothing)).to.equal(
      "fail: the daemon's DaemonSet still has HTTP_PROXY=http://plain.invalid",
    );
  });

  it('fails a ControllerConfig that keeps the proxy', () => {
    const story = new ProxyStory();
    story.propagate(proxy1);
    story.setProxy(none);
    story.tellDaemons(none);
    story.expire();
    expect(story.outcome(removalLeavesNothing)).to.equal(
      'fail: the ControllerConfig still has the proxy http://one.invalid',
    );
  });
});
