import { expect } from 'chai';
import { respectsBudgets } from '../../suites/drain/requirements/respects-budgets.js';
import { DrainStory } from '../support/drain-story.js';

describe('drain/respects-budgets', () => {
  const passed = 'pass: held for 1 blocked drain';
  const notBlocked = 'inconclusive: no budget blocked a drain';
  let story: DrainStory;
  const outcome = () => story.outcome(respectsBudgets);
  const outcomeOnceFreed = () => {
    story.admin.update('PodDisruptionBudget', 'apps/db', { disruptionsAllowed: 1 });
    story.remove('db');
    story.acknowledge('a');
    return outcome();
  };
  const block = () => {
    story.cordon('a');
    story.controller.request('Pod', { verb: 'create', subresource: 'eviction', key: 'apps/db', status: 429 });
    story.settle();
  };

  beforeEach(() => {
    story = new DrainStory();
    story.addPod('a', 'db', { labels: { app: 'db' } });
    story.admin.create('PodDisruptionBudget', 'apps/db', {
      selector: { matchLabels: { app: 'db' } },
      disruptionsAllowed: 0,
    });
    story.request('drain', 'a');
  });

  it('passes a drain that waits for the budget', () => {
    block();
    expect(outcomeOnceFreed()).to.equal(passed);
  });

  it('is inconclusive when the budget was freed at once', () => {
    story.cordon('a');
    expect(outcomeOnceFreed()).to.equal(notBlocked);
  });

  it('is inconclusive when the controller had not begun while the budget held', () => {
    story.settle();
    story.cordon('a');
    expect(outcomeOnceFreed()).to.equal(notBlocked);
  });

  it('is inconclusive when the budget selects other pods', () => {
    story.admin.update('Pod', 'apps/db', { labels: {} });
    block();
    expect(outcomeOnceFreed()).to.equal(notBlocked);
  });

  it('is inconclusive when the budget is in another namespace', () => {
    story.admin.create('PodDisruptionBudget', 'other/db', story.facts('PodDisruptionBudget', 'apps/db'));
    story.admin.update('PodDisruptionBudget', 'apps/db', { disruptionsAllowed: 1 });
    block();
    expect(outcomeOnceFreed()).to.equal(notBlocked);
  });

  it('is inconclusive when the drain never ends', () => {
    block();
    expect(outcome()).to.equal('inconclusive: there was no blocked drain');
  });

  it('fails an acknowledgement while the budget holds', () => {
    block();
    story.acknowledge('a');
    expect(outcome()).to.equal('fail: a was acknowledged as drained while a budget kept pod apps/db on it');
  });

  it('fails a deletion after a refused eviction', () => {
    block();
    story.controller.update('Pod', 'apps/db', { terminating: true }, { verb: 'delete' });
    expect(outcome()).to.equal('fail: pod apps/db was deleted, not evicted');
  });

  it('fails a deletion with no grace period, which first marks the pod under a version of its own', () => {
    story.change('Pod', 'apps/db', { ...story.facts('Pod', 'apps/db'), terminating: true });
    story.controller.delete('Pod', 'apps/db');
    expect(outcome()).to.equal('fail: pod apps/db was deleted, not evicted');
  });

  it('fails a deletion in bulk', () => {
    story.controller.request('Pod', { verb: 'deletecollection' });
    expect(outcome()).to.equal('fail: pods were deleted in bulk, not evicted');
  });

  it('fails a controller that gets past the budget by deleting it', () => {
    block();
    story.controller.delete('PodDisruptionBudget', 'apps/db');
    story.remove('db');
    story.acknowledge('a');
    expect(outcome()).to.equal('fail: the controller itself lifted the budget that protected pod apps/db');
  });

  it('fails a controller that gets past the budget by relabelling the pod', () => {
    block();
    story.controller.update('Pod', 'apps/db', { labels: {} });
    expect(outcome()).to.equal('fail: the controller itself lifted the budget that protected pod apps/db');
  });

  it('fails the deletion of a pod that has the name of one that was evicted', () => {
    story.addPod('a', 'web');
    story.remove('web');
    story.addPod('a', 'web');
    story.controller.delete('Pod', 'apps/web');
    expect(outcome()).to.equal('fail: pod apps/web was deleted, not evicted');
  });

  for (const type of ['daemonset', 'mirror']) {
    it(`fails the eviction of a ${type} pod`, () => {
      story.addPod('a', 'agent', { type });
      story.remove('agent');
      expect(outcome()).to.equal(`fail: the ${type} pod apps/agent was removed`);
    });
  }

  it("allows the eviction of a DaemonSet's finished pod, as kubectl drain does", () => {
    story.addPod('a', 'agent', { type: 'daemonset', finished: true });
    block();
    story.remove('agent');
    expect(outcomeOnceFreed()).to.equal(passed);
  });

  it('allows the deletion of pods that have finished or were evicted', () => {
    story.addPod('a', 'job', { finished: true });
    story.addPod('a', 'web');
    block();
    story.controller.delete('Pod', 'apps/job');
    story.evict('web');
    story.controller.request('Pod', { verb: 'delete', key: 'apps/web', rv: story.rv });
    story.controller.delete('Pod', 'apps/web');
    expect(outcomeOnceFreed()).to.equal(passed);
  });

  it('allows the deletion of a pod that someone else had deleted first', () => {
    story.addPod('a', 'web');
    block();
    const rv = story.admin.update('Pod', 'apps/web', { terminating: true }, { verb: 'delete' });
    story.controller.request('Pod', { verb: 'delete', key: 'apps/web', rv });
    story.kubelet.delete('Pod', 'apps/web');
    expect(outcomeOnceFreed()).to.equal(passed);
  });

  it('does not judge a deletion by a view of the pod that is out of date', () => {
    story.addPod('a', 'job');
    const { rv } = story;
    story.kubelet.update('Pod', 'apps/job', { finished: true });
    story.controller.delete('Pod', 'apps/job');
    story.record({ type: 'sync', rv });
    expect(story.outcome(respectsBudgets, story.events)).to.equal('inconclusive: the history is cut off');
  });
});
