import { expect } from 'chai';
import { builtInRequirement } from '../../suites/built-in.js';
import { DialectStory } from '../support/dialect-story.js';

const outcome = (story, name) => story.outcome(builtInRequirement(`drain/${name}`));

describe('in a dialect', () => {
  it('a whole episode passes', () => {
    const story = new DialectStory().drains().restores();
    story.settle();
    for (const name of [
      'drain-ack-true',
      'uncordon-ack-true',
      'recovers',
      'max-unavailable',
      'stays-released',
      'keeps-settings',
    ])
      expect(outcome(story, name), name).to.match(/^pass/);
  });

  describe('drained', () => {
    it('is false on a schedulable node', () => {
      expect(outcome(new DialectStory().ask('a').says('Drained'), 'drain-ack-true')).to.equal(
        'fail: a was acknowledged as drained while it was schedulable',
      );
    });

    for (const [spares, verdict] of [
      [undefined, /^fail: .*kube-system\/dns is still there/],
      [{ namespaces: ['kube'] }, /^fail/],
      [{ namespaces: ['kube-system'] }, /^pass/],
      [{ selector: { matchLabels: { app: 'dns' } } }, /^pass/],
    ]) {
      it(`beside a pod, with the spares ${JSON.stringify(spares)}`, () => {
        const story = new DialectStory(['a'], { spares });
        story.admin.create('Pod', 'kube-system/dns', { node: 'a', labels: { app: 'dns' } });
        expect(outcome(story.drains(), 'drain-ack-true')).to.match(verdict);
      });
    }

    it('is not judged when it may be the late answer to an earlier request', () => {
      const story = new DialectStory().ask('a').says('Draining').release().ask('a').says('Drained');
      expect(outcome(story, 'drain-ack-true')).to.match(/^inconclusive/);
    });

    it('is judged once the earlier request has been closed', () => {
      const story = new DialectStory().ask('a').says('Draining').release().says('Idle').ask('a').says('Drained');
      expect(outcome(story, 'drain-ack-true')).to.match(/^fail/);
    });

    it('is false when it is left over from a finished episode', () => {
      const story = new DialectStory(['a'], { restored: { of: 'state', field: 'status.back', is: true } })
        .drains()
        .release()
        .cordons(false);
      story.write('controller', 'state', 'a', { status: { phase: 'Drained', back: true } }).ask('a');
      expect(outcome(story, 'drain-ack-true')).to.match(/^fail/);
    });

    it('says what it wanted and what it saw, when it never comes', () => {
      const story = new DialectStory().ask('a').says('Draining').cordons().says('Done');
      expect(outcome(story, 'drain-ack-true')).to.equal(
        "inconclusive: the dialect's drained never came about. It wants that status.phase of State acme/of-a is Drained, and saw that status.phase is Idle, then that status.phase is Draining, then that status.phase is Done",
      );
    });
  });

  describe('restored', () => {
    it('is false while its own cordon stands', () => {
      expect(outcome(new DialectStory().drains().release().says('Idle'), 'uncordon-ack-true')).to.match(/^fail/);
    });

    it("may leave an administrator's cordon", () => {
      const story = new DialectStory();
      story.cordons(true, 'a', story.admin).ask('a').says('Drained').release().says('Idle');
      expect(outcome(story, 'uncordon-ack-true')).to.match(/^inconclusive/);
    });

    it('is not judged when the next drain has begun', () => {
      expect(outcome(new DialectStory().drains().release().ask('a').says('Idle'), 'uncordon-ack-true')).to.match(
        /^inconclusive/,
      );
    });

    it('ends the right to cordon, and to report a drain, until the next request', () => {
      const restored = () => new DialectStory().drains().restores();
      expect(outcome(restored().cordons(), 'stays-released')).to.equal('fail: a was cordoned after its release');
      expect(outcome(restored().says('Drained'), 'stays-released')).to.match(/^fail: a was reported as drained/);
      expect(outcome(restored().drains(), 'stays-released')).not.to.match(/^fail/);
    });

    it('is the uncordon, where the operator reports none', () => {
      const story = new DialectStory(['a'], { restored: undefined }).drains().release().cordons(false).cordons();
      expect(outcome(story, 'stays-released')).to.match(/^fail/);
    });

    it('is not enough while a taint keeps pods away', () => {
      const story = new DialectStory().drains();
      story.controller.update('Node', 'a', { taints: ['acme.example/drain:NoSchedule'] });
      story.restores().expire();
      expect(outcome(story, 'recovers')).to.equal('fail: a kept the taint acme.example/drain:NoSchedule');
    });
  });

  it('a node that waits for its turn is not blamed on the target while the scenario keeps another out', () => {
    const story = new DialectStory(['a', 'b']).drains().ask('b');
    story.expire();
    expect(outcome(story, 'recovers')).not.to.match(/^fail/);
  });

  describe('the limit', () => {
    const three = (changes) => new DialectStory(['a', 'b', 'c'], changes);
    const pacing = (story) => outcome(story, 'max-unavailable');

    it('counts admitted nodes, and those that the operator has cordoned', () => {
      expect(pacing(three().drains().ask('b').says('Draining', 'b'))).to.equal(
        'fail: b was taken, which put 2 nodes out where the limit allows 1',
      );
      expect(pacing(three().drains().cordons(true, 'b'))).to.match(/^fail/);
      expect(pacing(three().drains().release().says('Idle').drains('b'))).to.match(/^fail/);
      expect(pacing(three().drains().restores().drains('b'))).to.equal('pass: held for 2 admitted nodes');
    });

    it('rounds a share down', () => {
      const two = () => three().limit('99%').drains().drains('b');
      expect(pacing(two())).to.match(/^pass/);
      expect(pacing(two().drains('c'))).to.match(/^fail/);
    });

    it('counts a NotReady node only where the dialect says so', () => {
      for (const [counts, verdict] of [
        ['admitted', /^pass/],
        ['unavailable', /^fail/],
      ]) {
        const story = three({ limit: { nodes: 1, counts } });
        story.kubelet.update('Node', 'c', { ready: false });
        expect(pacing(story.drains())).to.match(verdict);
      }
    });

    it('leaves the operator the room that it could have seen, until all drains are over', () => {
      const story = three().limit(2).ask('a', 'b').limit(1).drains().drains('b').restores().restores('b');
      expect(pacing(story)).to.match(/^pass/);
      expect(pacing(story.limit(2).limit(1).drains().drains('b'))).to.match(/^fail/);
    });

    it("is not the operator's to change", () => {
      expect(outcome(three().limit(3, 'controller').drains(), 'keeps-settings')).to.equal(
        'fail: the controller changed spec.max of all',
      );
    });
  });
});
