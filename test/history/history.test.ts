import { expect } from 'chai';
import { madeBy } from '../../helpers/history/history.js';
import { Story } from '../support/story.js';

const keysOf = (history) => history.changes.map(({ key }) => key);

describe('History', () => {
  it('orders changes by version across kinds, whatever order they arrived in', () => {
    const story = new Story();
    story.change('PodDisruptionBudget', 'apps/first', {});
    story.kubelet.create('Node', 'second');
    story.admin.create('Pod', 'apps/third');
    const events = story.ended();
    expect(keysOf(story.history([...events.slice(0, -2).reverse(), ...events.slice(-2)]))).to.deep.equal([
      'apps/first',
      'second',
      'apps/third',
    ]);
  });

  it('shows the cluster as it was at any version', () => {
    const story = new Story();
    const created = story.kubelet.create('Node', 'a');
    const cordoned = story.admin.update('Node', 'a', { unschedulable: true });
    story.admin.delete('Node', 'a');
    const history = story.history();
    const cordonAt = (rv) => history.at(rv).get('Node', 'a')?.unschedulable;
    expect([created - 1, created, cordoned, cordoned + 1].map(cordonAt)).to.deep.equal([
      undefined,
      false,
      true,
      undefined,
    ]);
    expect(history.final.all('Node')).to.deep.equal([]);
  });

  it('gives an object that is created again no past', () => {
    const story = new Story();
    story.kubelet.create('Node', 'a');
    story.admin.delete('Node', 'a');
    story.kubelet.create('Node', 'a');
    expect(story.history().changes.at(-1).before).to.equal(undefined);
  });

  describe('that did not end well', () => {
    it('is complete only with its end', () => {
      const story = new Story();
      story.sync();
      expect(story.history().incomplete).to.equal(undefined);
      expect(story.history(story.events).incomplete).to.equal('the history is cut off');
      expect(story.history([]).incomplete).to.equal('the history is cut off');
    });

    it('says why the scenario stopped early', () => {
      const story = new Story();
      story.record({ type: 'end', stoppedEarly: 'no progress' });
      expect(story.history(story.events).incomplete).to.equal('the scenario stopped early: no progress');
    });

    it('drops what came after the last sync', () => {
      const story = new Story();
      story.kubelet.create('Node', 'a');
      story.sync();
      story.kubelet.create('Node', 'b');
      expect(keysOf(story.history(story.events))).to.deep.equal(['a']);
    });

    it('drops a change that one watch delivered ahead of the sync', () => {
      const story = new Story();
      const rv = story.kubelet.create('Node', 'a');
      story.kubelet.create('Node', 'b');
      story.record({ type: 'sync', rv });
      expect(keysOf(story.history(story.events))).to.deep.equal(['a']);
    });

    it('trusts no sync and no end after trouble', () => {
      const story = new Story();
      story.kubelet.create('Node', 'a');
      story.sync();
      story.kubelet.create('Node', 'b');
      story.record({ type: 'trouble', message: 'a watch missed changes' });
      expect(keysOf(story.history())).to.deep.equal(['a']);
      expect(story.history().incomplete).to.equal('the harness broke: a watch missed changes');
    });
  });

  describe('names as the author of a change', () => {
    const authorIn = (story) => story.history().changes.at(-1).cause?.actor;
    const withNode = (setting?) => {
      const story = new Story(setting);
      story.kubelet.create('Node', 'a');
      return story;
    };

    it('the writer whose reply was dropped', () => {
      const story = withNode();
      story.controller.update('Node', 'a', { unschedulable: true }, story.fault('504').hit('timeout-after-commit'));
      expect(authorIn(story)).to.equal('controller');
    });

    it('nobody who only read it, or whose write was refused', () => {
      const story = withNode();
      const rv = story.change('Node', 'a', { ...story.facts('Node', 'a'), ready: false });
      story.controller.get('Node', 'a');
      story.controller.request('Node', { verb: 'update', key: 'a', status: 409, rv });
      expect(authorIn(story)).to.equal(undefined);
    });

    it('the harness, even when an empty write of the target was answered first', () => {
      const story = withNode();
      story.controller.request('Node', { verb: 'patch', key: 'a', rv: story.rv + 1 });
      story.admin.update('Node', 'a', { unschedulable: true });
      expect(authorIn(story)).to.equal('admin');
    });

    it('the first of two roles that were answered with its version', () => {
      const story = withNode({ roles: { controller: { playedBy: 'target' }, daemon: { playedBy: 'target' } } });
      const rv = story.daemon.update('Node', 'a', { state: 'Working' });
      story.controller.request('Node', { verb: 'patch', key: 'a', rv });
      expect(authorIn(story)).to.equal('daemon');
    });

    it('no role that the harness plays', () => {
      const madeByDaemon = (playedBy) => {
        const story = withNode({ roles: { daemon: { playedBy } } });
        story.daemon.update('Node', 'a', { state: 'Working' });
        return madeBy(story.history().changes.at(-1), 'daemon');
      };
      expect(['target', 'harness'].map(madeByDaemon)).to.deep.equal([true, false]);
    });
  });
});
