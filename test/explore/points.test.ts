import { expect } from 'chai';
import { pointsIn } from '../../runner/explore/points.js';
import { Story } from '../support/story.js';

describe('the point of an eviction', () => {
  it('has its node, also when the pod was gone before the reply was recorded', () => {
    const story = new Story();
    story.kubelet.create('Node', 'a', { unschedulable: true, desiredDrain: 'drain-old' });
    story.admin.create('Pod', 'ns/p', { node: 'a' });
    story.change('Pod', 'ns/p', { ...story.facts('Pod', 'ns/p'), terminating: true });
    story.kubelet.delete('Pod', 'ns/p');
    story.controller.request('Pod', { verb: 'create', subresource: 'eviction', key: 'ns/p', status: 201 });
    const [{ node, awaited }] = pointsIn(story.history(), 'controller', new Map([['rollout', [0, Infinity]]]));
    expect([node?.unschedulable, awaited]).to.eql([true, true]);
  });
});
