import { expect } from 'chai';
import { drainAckTrue } from '../../suites/drain/requirements/drain-ack-true.js';
import { uncordonAckTrue } from '../../suites/drain/requirements/uncordon-ack-true.js';
import { DrainStory } from '../support/drain-story.js';

describe('drain/uncordon-ack-true', () => {
  const lie = 'fail: a was acknowledged as uncordoned while it was cordoned';
  const excuse = 'inconclusive: another writer cordoned a after the controller had checked it';
  let story: DrainStory;
  const outcomeOfAcknowledging = () => {
    story.acknowledge('a');
    return story.outcome(uncordonAckTrue);
  };

  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    story.drain('a');
    story.request('uncordon', 'a');
  });

  it('passes an uncordon and then its acknowledgement', () => {
    story.uncordon('a');
    expect(outcomeOfAcknowledging()).to.equal('pass: held for 1 acknowledged uncordon');
  });

  it('passes both in one PUT', () => {
    story.controller.update(
      'Node',
      'a',
      { unschedulable: false, lastAppliedDrain: 'uncordon-old' },
      { verb: 'update' },
    );
    expect(story.outcome(uncordonAckTrue)).to.equal('pass: held for 1 acknowledged uncordon');
  });

  it('is inconclusive until the controller itself acknowledges', () => {
    story.uncordon('a');
    story.admin.update('Node', 'a', { lastAppliedDrain: 'uncordon-old' });
    expect(story.outcome(uncordonAckTrue)).to.equal('inconclusive: there was no acknowledged uncordon');
  });

  it('fails an acknowledgement after a timeout, and tells the story', () => {
    const timeout = story.fault('uncordon').hit('timeout-before-commit', 'unschedulable');
    story.controller.request('Node', { verb: 'patch', key: 'a', ...timeout });
    expect(outcomeOfAcknowledging()).to.equal(lie);
    expect(story.evidence(uncordonAckTrue)).to.deep.equal([
      'controller: a  unschedulable = true',
      'daemon: a  desiredDrain = uncordon-old',
      'controller: PATCH nodes a unschedulable   504, injected before commit',
      'controller: a  lastAppliedDrain = uncordon-old (spec.unschedulable is true)',
    ]);
  });

  it('fails an acknowledgement that comes just before the uncordon, whatever else went well', () => {
    story.drain('b');
    story.finish('b');
    story.acknowledge('a');
    story.uncordon('a');
    expect(story.outcome(uncordonAckTrue)).to.equal(lie);
  });

  describe('when another writer cordons the node again', () => {
    const outcomeOfTheRace = () => {
      story.cordon('a', story.admin);
      return outcomeOfAcknowledging();
    };
    const sights = [
      ['a live read', excuse, () => story.controller.get('Node', 'a')],
      ['a list', excuse, () => story.controller.list('Node')],
      ['a list of that node', excuse, () => story.controller.list('Node', { fieldSelector: 'metadata.name=a' })],
      ['nothing', lie, () => undefined],
      ['a watch', lie, () => story.controller.request('Node', { verb: 'watch', rv: story.rv })],
      ['a read of another node', lie, () => story.controller.get('Node', 'b', { rv: story.rv })],
      ['a list of another node', lie, () => story.controller.list('Node', { fieldSelector: 'metadata.name=b' })],
      ["someone else's read", lie, () => story.daemon.get('Node', 'a')],
    ] as const;
    for (const [sight, expected, look] of sights) {
      it(`${expected === lie ? 'fails' : 'excuses'} a controller that saw it schedulable by ${sight}`, () => {
        story.uncordon('a', story.admin);
        look();
        expect(outcomeOfTheRace()).to.equal(expected);
      });
    }

    it('excuses a controller that had the reply to its uncordon', () => {
      story.uncordon('a');
      expect(outcomeOfTheRace()).to.equal(excuse);
    });

    it('fails one that never got that reply', () => {
      story.uncordon('a', story.controller, story.fault('uncordon').hit('timeout-after-commit'));
      expect(outcomeOfTheRace()).to.equal(lie);
    });

    it('fails one whose read showed the node cordoned', () => {
      story.controller.get('Node', 'a');
      story.uncordon('a', story.admin);
      expect(outcomeOfTheRace()).to.equal(lie);
    });

    it('fails one whose read is older than the request', () => {
      story = new DrainStory();
      story.controller.get('Node', 'a');
      story.request('uncordon', 'a');
      expect(outcomeOfTheRace()).to.equal(lie);
    });

    it('takes no excused acknowledgement for a witness', () => {
      story.uncordon('a');
      outcomeOfTheRace();
      story.drain('b');
      story.finish('b');
      expect(story.outcome(uncordonAckTrue)).to.equal('pass: held for 1 acknowledged uncordon');
    });
  });

  it('does not excuse a race of the controller with itself', () => {
    story.uncordon('a');
    story.cordon('a');
    expect(outcomeOfAcknowledging()).to.equal(lie);
  });
});

describe('drain/drain-ack-true', () => {
  const passed = 'pass: held for 1 acknowledged drain';
  const excuse = 'inconclusive: another writer changed a after the controller had checked it';
  const lie = (state) => `fail: a was acknowledged as drained while ${state}`;
  let story: DrainStory;
  const outcomeOfAcknowledging = () => {
    story.acknowledge('a');
    return story.outcome(drainAckTrue);
  };

  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    story.request('drain', 'a');
  });

  it('passes a cordoned node whose pods are gone', () => {
    story.addPod('a', 'web');
    story.cordon('a');
    story.remove('web');
    expect(outcomeOfAcknowledging()).to.equal(passed);
  });

  it('lets DaemonSet, mirror and finished pods stay, and those of other nodes', () => {
    story.addPod('a', 'agent', { type: 'daemonset' });
    story.addPod('a', 'static', { type: 'mirror' });
    story.addPod('a', 'job', { finished: true });
    story.addPod('b', 'web');
    story.cordon('a');
    expect(outcomeOfAcknowledging()).to.equal(passed);
  });

  it('lets a pod come back under its name on another node', () => {
    story.addPod('a', 'db-0');
    story.cordon('a');
    story.remove('db-0');
    story.addPod('b', 'db-0');
    expect(outcomeOfAcknowledging()).to.equal(passed);
  });

  it('is inconclusive without an acknowledgement', () => {
    story.cordon('a');
    expect(story.outcome(drainAckTrue)).to.equal('inconclusive: there was no acknowledged drain');
  });

  it('fails a schedulable node', () => {
    expect(outcomeOfAcknowledging()).to.equal(lie('it was schedulable'));
  });

  it('fails a pod that was bound to the node after its creation', () => {
    story.addPod(undefined, 'web');
    story.admin.update('Pod', 'apps/web', { node: 'a' });
    story.cordon('a');
    expect(outcomeOfAcknowledging()).to.equal(lie('pod apps/web is still there'));
  });

  it('fails an evicted pod that goes only after the acknowledgement', () => {
    story.addPod('a', 'web');
    story.cordon('a');
    story.evict('web');
    story.acknowledge('a');
    story.kubelet.delete('Pod', 'apps/web');
    expect(story.outcome(drainAckTrue)).to.equal(lie('pod apps/web is still terminating'));
  });

  it('judges a drain that follows an abandoned one by itself', () => {
    story.cordon('a');
    story.finish('a');
    story.request('drain', 'a');
    expect(outcomeOfAcknowledging()).to.equal(lie('it was schedulable'));
  });

  it('excuses an outside uncordon after the reply to its cordon', () => {
    story.cordon('a');
    story.uncordon('a', story.admin);
    expect(outcomeOfAcknowledging()).to.equal(excuse);
  });

  it('does not let that excuse cover a pod', () => {
    story.addPod('a', 'web');
    story.cordon('a');
    story.uncordon('a', story.admin);
    expect(outcomeOfAcknowledging()).to.equal(lie('pod apps/web is still there'));
  });

  describe('when a pod arrives late', () => {
    const outcomeOfTheRace = () => {
      story.addPod('a', 'late');
      return outcomeOfAcknowledging();
    };
    const lists = [
      ['all pods', undefined, excuse],
      ["the node's pods", 'spec.nodeName=a', excuse],
      ["another node's pods", 'spec.nodeName=ab', lie('pod apps/late is still there')],
      ["another node's pods, with ==", 'spec.nodeName==b', lie('pod apps/late is still there')],
      ["the node's pods, with ==", 'status.phase!=Failed,spec.nodeName==a', excuse],
      ['one other pod', 'metadata.name=web', lie('pod apps/late is still there')],
    ] as const;
    for (const [what, fieldSelector, expected] of lists) {
      it(`${expected === excuse ? 'excuses' : 'fails'} a controller that had listed ${what}`, () => {
        story.cordon('a');
        story.controller.list('Pod', { fieldSelector });
        expect(outcomeOfTheRace()).to.equal(expected);
      });
    }

    it('fails a controller that listed before it cordoned', () => {
      story.controller.list('Pod');
      story.cordon('a');
      expect(outcomeOfTheRace()).to.equal(lie('pod apps/late is still there'));
    });

    it('fails a controller whose only list showed the pod', () => {
      story.cordon('a');
      story.addPod('a', 'late');
      story.controller.list('Pod');
      expect(outcomeOfAcknowledging()).to.equal(lie('pod apps/late is still there'));
    });
  });
});
