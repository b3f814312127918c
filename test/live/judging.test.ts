import { expect } from 'chai';
import { changesAfterJoining } from '../../helpers/world/live/daemon-log.js';
import { uncordonAckTrue } from '../../suites/drain/requirements/uncordon-ack-true.js';
import { Story } from '../support/story.js';

describe('judging a live history', () => {
  function uncordonRequested() {
    const story = new Story();
    story.header.cluster.kind = 'existing';
    story.kubelet.create('Node', 'a', { unschedulable: true });
    story.daemon.update('Node', 'a', { desiredDrain: 'uncordon-old' });
    return story;
  }
  const broken = 'a was acknowledged as uncordoned while it was cordoned';

  it('fails what only the controller can have done', () => {
    const story = uncordonRequested();
    story.controller.update('Node', 'a', { lastAppliedDrain: 'uncordon-old' });
    expect(story.outcome(uncordonAckTrue)).to.equal(`fail: ${broken}`);
    story.header.doubts = { [uncordonAckTrue.id]: 'anyone could have' };
    expect(story.outcome(uncordonAckTrue)).to.equal(`inconclusive: ${broken}, but anyone could have`);
  });

  it('is inconclusive when another writer came between, whatever other witnesses there are', () => {
    const story = uncordonRequested();
    story.controller.update('Node', 'a', { unschedulable: false });
    story.change('Node', 'a', { ...story.facts('Node', 'a'), unschedulable: true });
    story.controller.update('Node', 'a', { lastAppliedDrain: 'uncordon-old' });
    story.kubelet.create('Node', 'b', { desiredDrain: 'uncordon-old' });
    story.controller.update('Node', 'b', { lastAppliedDrain: 'uncordon-old' });
    expect(story.outcome(uncordonAckTrue)).to.equal(`inconclusive: ${broken}, but another writer cordoned it`);
  });

  it("takes from a daemon's log only the changes between its first annotations and its first update", () => {
    const log = (...lines) => lines.map((line) => `I0101 00:00:00.000000 1 file.go:1] ${line}\n`).join('');
    const cleanup = 'Running: rpm-ostree cleanup -r';
    expect(changesAfterJoining(log('In bootstrap mode', cleanup, 'Running captured: rpm-ostree kargs'))).to.deep.equal([
      'rpm-ostree cleanup -r',
    ]);
    expect(changesAfterJoining(log(cleanup, 'In bootstrap mode'))).to.deep.equal([]);
    expect(changesAfterJoining(log(cleanup))).to.deep.equal([]);
    expect(changesAfterJoining(log('In bootstrap mode', '"Starting update from a to b"', cleanup))).to.deep.equal([]);
  });
});
