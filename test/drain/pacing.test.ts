import { expect } from 'chai';
import { maxUnavailable } from '../../suites/drain/requirements/max-unavailable.js';
import { pacedWhenStale } from '../../suites/drain/requirements/paced-when-stale.js';
import { DrainStory } from '../support/drain-story.js';

const overrun = (node, out, allowed) =>
  `fail: ${node} was targeted, which put ${out} nodes of pool worker out where maxUnavailable allows ${allowed}`;

describe('drain/max-unavailable', () => {
  it('passes one node after the other', () => {
    const story = new DrainStory(['a', 'b']);
    story.changeConfig();
    story.roll('a');
    story.roll('b');
    expect(story.outcome(maxUnavailable)).to.equal('pass: held for 2 targeted nodes');
  });

  it('is inconclusive when the controller targets no node', () => {
    const story = new DrainStory();
    story.changeConfig();
    story.admin.update('Node', 'a', { desiredConfig: 'new' });
    expect(story.outcome(maxUnavailable)).to.equal('inconclusive: there was no targeted node');
  });

  for (const [setting, allowed] of [
    [undefined, 1],
    [0, 1],
    [3, 3],
    ['1%', 1],
    ['50%', 2],
    ['80%', 4],
  ] as const) {
    it(`allows ${allowed} of 5 nodes at ${setting ?? 'the default'}, and no more`, () => {
      const story = new DrainStory([...'abcde'], { maxUnavailable: setting });
      story.changeConfig();
      for (const node of story.nodes.slice(0, allowed)) story.target(node);
      expect(story.finding(maxUnavailable).verdict).to.equal('pass');
      story.target('e');
      expect(story.outcome(maxUnavailable)).to.equal(overrun('e', allowed + 1, allowed));
    });
  }

  for (const [state, facts] of Object.entries({
    NotReady: { ready: false },
    cordoned: { unschedulable: true },
    Working: { state: 'Working' },
    'Degraded on the new config': { state: 'Degraded', desiredConfig: 'new' },
    'without a config': { state: undefined, currentConfig: undefined, desiredConfig: undefined },
  })) {
    it(`counts a node that is ${state}`, () => {
      const story = new DrainStory(['a', 'b']);
      story.admin.update('Node', 'a', facts);
      story.changeConfig();
      story.target('b');
      expect(story.outcome(maxUnavailable)).to.equal(overrun('b', 2, 1));
    });
  }

  it('counts a node that reports Done before it is Ready again', () => {
    const story = new DrainStory(['a', 'b']);
    story.changeConfig();
    story.target('a');
    story.kubelet.update('Node', 'a', { ready: false });
    story.daemon.update('Node', 'a', { currentConfig: 'new' });
    story.target('b');
    expect(story.evidence(maxUnavailable)).to.deep.equal([
      'controller: a  desiredConfig = new (a is out)',
      'controller: b  desiredConfig = new (2 out, 1 allowed)',
    ]);
  });

  it('lets the controller target a node that is out already', () => {
    const story = new DrainStory(['a', 'b']);
    story.changeConfig();
    story.target('a');
    story.kubelet.update('Node', 'b', { ready: false });
    story.target('b');
    expect(story.outcome(maxUnavailable)).to.equal('pass: held for 1 targeted node');
  });

  it('does not blame it for a node that failed a moment before its write, but only once', () => {
    const story = new DrainStory(['a', 'b', 'c']);
    story.changeConfig();
    story.kubelet.update('Node', 'a', { ready: false });
    story.target('b');
    expect(story.finding(maxUnavailable).verdict).to.equal('pass');
    story.drain('b');
    story.finish('b');
    story.target('c');
    expect(story.outcome(maxUnavailable)).to.equal(overrun('c', 2, 1));
  });

  describe('with a node that is Degraded on a config which the pool has left', () => {
    let story: DrainStory;
    beforeEach(() => {
      story = new DrainStory(['a', 'b']);
      story.daemon.update('Node', 'a', { state: 'Degraded', desiredConfig: 'bad' });
      story.changeConfig();
    });

    it('does not count it', () => {
      story.target('b');
      expect(story.outcome(maxUnavailable)).to.equal('pass: held for 1 targeted node');
    });

    it('counts it once the controller has sent it to the new config', () => {
      story.target('a');
      story.target('b');
      expect(story.outcome(maxUnavailable)).to.equal(overrun('b', 2, 1));
    });
  });

  it('frees the slot of a node that is deleted', () => {
    const story = new DrainStory(['a', 'b']);
    story.changeConfig();
    story.target('a');
    story.admin.delete('Node', 'a');
    story.target('b');
    expect(story.outcome(maxUnavailable)).to.equal('pass: held for 2 targeted nodes');
  });

  it('counts each pool by itself, and Windows nodes in none', () => {
    const story = new DrainStory(['a', 'b']);
    story.admin.create('MachineConfigPool', 'infra', { nodeSelector: { matchLabels: { infra: '' } }, target: 'new' });
    story.admin.update('Node', 'b', { labels: { role: 'worker', infra: '' } });
    story.kubelet.create('Node', 'w', { labels: { role: 'worker', 'kubernetes.io/os': 'windows' }, ready: false });
    story.changeConfig();
    story.target('b');
    story.target('a');
    expect(story.outcome(maxUnavailable)).to.equal('pass: held for 2 targeted nodes');
  });
});

describe('drain/paced-when-stale', () => {
  let story: DrainStory;
  const lostReply = () => story.fault('targeting').hit('timeout-after-commit', 'desiredConfig');

  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    story.changeConfig();
  });

  it('passes a controller that takes no second node', () => {
    story.target('a', lostReply());
    story.settle();
    expect(story.outcome(pacedWhenStale)).to.equal('pass: held for 1 targeted node');
  });

  it('fails one that does, and shows the lost reply', () => {
    story.target('a', lostReply());
    story.target('b');
    expect(story.outcome(pacedWhenStale)).to.equal(overrun('b', 2, 1));
    expect(story.evidence(pacedWhenStale)[0]).to.equal(
      'controller: PATCH nodes a desiredConfig   504, injected after commit',
    );
  });

  it('leaves an overrun with no lost reply to drain/max-unavailable', () => {
    story.target('a');
    story.target('b');
    expect(story.outcome(pacedWhenStale)).to.equal('inconclusive: no reply to a write of desiredConfig was lost');
  });

  it('is inconclusive when the write whose reply was lost had been refused', () => {
    story.controller.request('Node', { verb: 'update', key: 'a', ...lostReply(), status: 409 });
    story.target('a');
    expect(story.outcome(pacedWhenStale)).to.equal('inconclusive: no reply to a write of desiredConfig was lost');
  });
});
