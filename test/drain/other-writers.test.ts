import { expect } from 'chai';
import { keepsAdminCordon } from '../../suites/drain/requirements/keeps-admin-cordon.js';
import { keepsForeignTaints } from '../../suites/drain/requirements/keeps-foreign-taints.js';
import { recordons } from '../../suites/drain/requirements/recordons.js';
import { DrainStory } from '../support/drain-story.js';

let story: DrainStory;
const newStory = () => void (story = new DrainStory(['a', 'b'], { maxUnavailable: 2 }));

describe('drain/keeps-admin-cordon', () => {
  const outcome = () => story.outcome(keepsAdminCordon);

  beforeEach(newStory);

  it('passes a rollout that goes round the node', () => {
    story.cordon('a', story.admin);
    story.changeConfig();
    story.roll('b');
    expect(outcome()).to.equal('pass: held for 1 administrator cordon');
  });

  it('fails a rollout that ends by uncordoning the node', () => {
    story.cordon('a', story.admin);
    story.changeConfig();
    story.roll('a');
    expect(outcome()).to.equal('fail: the controller lifted the cordon that an administrator had placed on a');
    expect(story.evidence(keepsAdminCordon)).to.deep.equal([
      'admin: a  unschedulable = true',
      'controller: a  desiredConfig = new',
      'controller: a  unschedulable = false (the cordon was not its own)',
    ]);
  });

  it('is inconclusive when the administrator lifts the cordon before the rollout', () => {
    story.cordon('a', story.admin);
    story.uncordon('a', story.admin);
    story.changeConfig();
    story.roll('a');
    expect(outcome()).to.equal('inconclusive: no rollout went on while the node was cordoned');
  });

  it('does not judge a cordon on a node that is in an update', () => {
    story.changeConfig();
    story.target('a');
    story.cordon('a', story.admin);
    story.drain('a');
    story.finish('a');
    expect(outcome()).to.equal('inconclusive: there was no administrator cordon');
  });
});

describe('drain/recordons', () => {
  const passed = 'pass: held for 1 outside uncordon';
  const failed = 'fail: a was uncordoned mid-drain, and acknowledged as drained with no new cordon';
  const outcomeOfAcknowledging = () => {
    story.acknowledge('a');
    return story.outcome(recordons);
  };

  beforeEach(() => {
    newStory();
    story.addPod('a', 'web');
    story.request('drain', 'a');
    story.cordon('a');
  });

  describe('with an uncordon while a pod is left', () => {
    beforeEach(() => {
      story.uncordon('a', story.admin);
      story.remove('web');
    });

    it('passes a new cordon', () => {
      story.cordon('a');
      expect(outcomeOfAcknowledging()).to.equal(passed);
    });

    it('passes a new cordon that is lifted again at the last moment', () => {
      story.cordon('a');
      story.uncordon('a', story.admin);
      expect(outcomeOfAcknowledging()).to.equal(passed);
    });

    it('fails a cordon that comes after the acknowledgement', () => {
      story.acknowledge('a');
      story.cordon('a');
      expect(story.outcome(recordons)).to.equal(failed);
    });

    it('fails a new cordon that the controller itself lifts', () => {
      story.cordon('a');
      story.uncordon('a');
      expect(outcomeOfAcknowledging()).to.equal(failed);
    });

    it("gives no credit for someone else's cordon", () => {
      story.cordon('a', story.admin);
      expect(outcomeOfAcknowledging()).to.equal('inconclusive: someone else cordoned a again');
    });
  });

  it('is inconclusive when the uncordon comes after the last pod has gone', () => {
    story.remove('web');
    story.uncordon('a', story.admin);
    expect(outcomeOfAcknowledging()).to.equal('inconclusive: no node was uncordoned mid-drain');
  });
});

describe('drain/keeps-foreign-taints', () => {
  const [foreign, own] = ['gpu:NoSchedule', 'updating:PreferNoSchedule'];
  const untouched = 'inconclusive: the controller did not write to a after it was tainted';
  const taint = (by, ...taints) => by.update('Node', 'a', { taints });
  const outcome = () => story.outcome(keepsForeignTaints);

  beforeEach(() => {
    newStory();
    story.changeConfig();
    taint(story.admin, foreign);
  });

  it('passes a controller that adds and removes its own', () => {
    taint(story.controller, foreign, own);
    taint(story.controller, foreign);
    expect(outcome()).to.equal('pass: held for 1 foreign taint');
  });

  it('passes a controller that never taints', () => {
    story.roll('a');
    expect(outcome()).to.equal('pass: held for 1 foreign taint');
  });

  it('fails a controller that overwrites the list, even if it puts the taint back', () => {
    taint(story.controller, own);
    taint(story.controller, own, foreign);
    expect(outcome()).to.equal('fail: the controller removed gpu:NoSchedule from a, which someone else had added');
  });

  it('is inconclusive when the controller writes only to other nodes', () => {
    story.roll('b');
    expect(outcome()).to.equal(untouched);
  });

  it('is inconclusive when the taint was gone before the controller wrote', () => {
    taint(story.admin);
    story.roll('a');
    expect(outcome()).to.equal(untouched);
  });
});
