import { expect } from 'chai';
import { evictsOnlyItsNode } from '../../suites/drain/requirements/evicts-only-its-node.js';
import { honoursGrace } from '../../suites/drain/requirements/honours-grace.js';
import { keepsSettings } from '../../suites/drain/requirements/keeps-settings.js';
import { staysReleased } from '../../suites/drain/requirements/stays-released.js';
import { DrainStory } from '../support/drain-story.js';

function twoNodes() {
  const story = new DrainStory(['a', 'b']);
  story.addPod('a', 'p', { graceSeconds: 30 });
  story.addPod('b', 'q', { graceSeconds: 30 });
  return story;
}

describe('drain/evicts-only-its-node', () => {
  it('passes a drain that spares the other node, and only if that has a pod', () => {
    const story = twoNodes();
    story.drain('a', 'p');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('pass: held for 1 evicted pod');
    story.drain('b', 'q');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('inconclusive: no other node had a pod to spare');
  });

  it('fails an eviction from a node that is cordoned but asked for nothing', () => {
    const story = twoNodes();
    story.cordon('b', story.admin);
    story.drain('a', 'p', 'q');
    expect(story.outcome(evictsOnlyItsNode)).to.equal(
      'fail: pod apps/q was evicted from b, whose drain nobody had asked for',
    );
  });

  it('fails an eviction before the cordon', () => {
    const story = twoNodes();
    story.request('drain', 'a');
    story.evict('p');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('fail: pod apps/p was evicted from a before the cordon');
  });

  it('allows an eviction until the uncordon is acknowledged, and none after', () => {
    const story = twoNodes();
    story.addPod('a', 'r');
    story.request('drain', 'a');
    story.cordon('a');
    story.request('uncordon', 'a');
    story.evict('p');
    expect(story.outcome(evictsOnlyItsNode)).to.match(/^pass/);
    story.uncordon('a');
    story.acknowledge('a');
    story.evict('r');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('fail: pod apps/r was evicted from a, which had been released');
  });

  it("excuses someone else's uncordon", () => {
    const story = twoNodes();
    story.request('drain', 'a');
    story.cordon('a');
    story.uncordon('a', story.admin);
    story.evict('p');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('inconclusive: another writer uncordoned a during its drain');
  });

  it('does not blame it for a pod that the Machine API evicted too', () => {
    const story = twoNodes();
    story.actor('machine-api').request('Pod', { verb: 'create', subresource: 'eviction', key: 'apps/q', status: 201 });
    story.evict('q');
    expect(story.outcome(evictsOnlyItsNode)).to.equal('inconclusive: there was no evicted pod');
  });
});

describe('drain/honours-grace', () => {
  function evicted(deletionGraceSeconds, facts = {}) {
    const story = new DrainStory();
    story.addPod('a', 'p', { graceSeconds: 30, ...facts });
    const eviction = { verb: 'create', subresource: 'eviction', status: 201, rv: undefined } as const;
    story.controller.update('Pod', 'apps/p', { terminating: true, deletionGraceSeconds }, eviction);
    return story;
  }

  function forced(story, by) {
    story.change('Pod', 'apps/p', { ...story.facts('Pod', 'apps/p'), deletionGraceSeconds: 0 });
    by.delete('Pod', 'apps/p');
    return story.outcome(honoursGrace);
  }

  it("passes the pod's own period or a longer one, which its kubelet then ends", () => {
    for (const story of [evicted(30), evicted(600)])
      expect(forced(story, story.kubelet)).to.equal('pass: held for 1 evicted pod');
  });

  it('fails a period that is one second short', () => {
    expect(evicted(29).outcome(honoursGrace)).to.equal(
      'fail: pod apps/p was given 29 s to stop, where it asks for 30 s',
    );
  });

  it('fails the forced deletion of a pod that terminates', () => {
    const story = evicted(30);
    expect(forced(story, story.controller)).to.equal('fail: pod apps/p was given 0 s to stop, where it asks for 30 s');
  });

  it('judges neither a finished pod nor one whose period is not recorded', () => {
    expect(evicted(0, { finished: true }).outcome(honoursGrace)).to.match(/^inconclusive/);
    expect(evicted(undefined, { graceSeconds: undefined }).outcome(honoursGrace)).to.match(/^inconclusive/);
  });
});

describe('drain/keeps-settings', () => {
  function after(act, pool: object = { maxUnavailable: 1 }) {
    const story = new DrainStory(['a'], pool);
    story.admin.create('MachineConfig', '99-mine', { kernelArguments: [], files: {} });
    story.changeConfig();
    story.roll('a');
    act(story.controller);
    return story.outcome(keepsSettings);
  }

  for (const [done, act] of Object.entries({
    'changed maxUnavailable of MachineConfigPool worker': (it) =>
      it.update('MachineConfigPool', 'worker', { maxUnavailable: '100%' }),
    'changed paused of MachineConfigPool worker': (it) => it.update('MachineConfigPool', 'worker', { paused: true }),
    'changed kernelArguments of MachineConfig 99-mine': (it) =>
      it.update('MachineConfig', '99-mine', { kernelArguments: ['x'] }),
    'deleted MachineConfig 99-mine': (it) => it.delete('MachineConfig', '99-mine'),
    'changed the pool of a': (it) => it.update('Node', 'a', { labels: {} }),
    'deleted Node a': (it) => it.delete('Node', 'a'),
  }))
    it(`fails a controller that ${done}`, () => expect(after(act)).to.equal(`fail: the controller ${done}`));

  it('allows labels and configs of its own, and writing out the default', () => {
    const outcome = after((it) => {
      it.update('MachineConfigPool', 'worker', { maxUnavailable: 1 });
      it.update('Node', 'a', { labels: { role: 'worker', mine: 'yes' } });
      it.update('Node', 'a', { labels: { role: 'worker' } });
      it.create('MachineConfig', 'rendered', { kernelArguments: [], files: {} });
      it.delete('MachineConfig', 'rendered');
    }, {});
    expect(outcome).to.equal('inconclusive: no rollout followed a setting of maxUnavailable');
    expect(after(() => undefined)).to.equal('pass: the settings were the same after a rollout');
  });
});

describe('drain/stays-released', () => {
  function released() {
    const story = new DrainStory();
    story.drain('a');
    story.finish('a');
    return story;
  }

  it('passes only a node that was watched afterwards', () => {
    const story = released();
    expect(story.outcome(staysReleased)).to.equal('inconclusive: no node was watched after its release');
    story.settle();
    story.cordon('a', story.admin);
    expect(story.outcome(staysReleased)).to.equal('pass: held for 1 released node');
  });

  it('fails a cordon, or a taint that keeps pods away', () => {
    const [cordoned, tainted] = [released(), released()];
    cordoned.cordon('a');
    tainted.controller.update('Node', 'a', { taints: ['drain:NoSchedule'] });
    expect(cordoned.outcome(staysReleased)).to.equal('fail: a was cordoned after its release');
    expect(tainted.outcome(staysReleased)).to.equal('fail: a was tainted drain:NoSchedule after its release');
  });

  it('allows the cordon of the next drain, and an early one for the next update', () => {
    for (const next of [(story) => story.request('drain', 'a'), (story) => story.changeConfig()]) {
      const story = released();
      story.settle();
      next(story);
      story.cordon('a');
      expect(story.outcome(staysReleased)).to.match(/^pass/);
    }
  });
});
