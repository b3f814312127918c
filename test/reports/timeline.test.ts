import { expect } from 'chai';
import { buildTimeline } from '../../reports/page/timeline.js';
import { failing, passing } from './saved-runs.js';

function laneOf(story, text, events = story.ended()) {
  const { lanes, marks } = buildTimeline(story.history(events), [], []);
  const mark = marks.find((one) => one.text.includes(text));
  return { ...lanes[mark.lane], mark };
}

describe('a time line', () => {
  it("shows a node's states, and its cordon", () => {
    const story = passing();
    const { states, cordons } = laneOf(story, 'desiredDrain');
    expect(states.map(({ label }) => label).join(' > ')).to.equal(
      'Done > targeted > drain requested > Working > uncordon requested > Working > Done',
    );
    const seqOf = (text) => laneOf(story, text).mark.seq;
    expect(cordons).to.have.length(1);
    expect(cordons[0]).to.include({ from: seqOf('unschedulable = true'), to: seqOf('unschedulable = false') });
  });

  it('puts a fault on a lane of its own, and its hit on the node', () => {
    expect(laneOf(failing(), 'fault fired').kind).to.equal('fault');
    const { name, mark } = laneOf(failing(), '504');
    expect([name, mark.shape, mark.quiet]).to.deep.equal(['a', 'fault', false]);
  });

  it("puts pods, host commands and a daemon on their node, with the daemon's log", () => {
    const story = passing();
    story.addPod('a', 'web');
    story.process('daemon', 'started', { detail: 'daemon-a.log', node: 'a' });
    story.record({ type: 'host', node: 'a', what: 'command', detail: 'rpm-ostree cleanup', effect: 'change' });
    for (const text of ['apps/web  created', 'daemon-a.log', 'rpm-ostree'])
      expect(laneOf(story, text)).to.include({ kind: 'Node', name: 'a' });
    expect(laneOf(story, 'rpm-ostree').mark).to.include({ shape: 'host', log: 'daemon-a.log' });
    expect(laneOf(story, 'lastAppliedDrain').mark.log).to.equal('controller.log');
  });

  it('gives a Machine a lane, though it names a node', () => {
    const story = passing();
    story.admin.create('Machine', 'api/m', { phase: 'Running', node: 'a', deleting: false, windows: false });
    story.admin.update('Machine', 'api/m', { deleting: true });
    const { kind, states } = laneOf(story, 'api/m  created');
    expect([kind, ...states.map(({ label }) => label)]).to.deep.equal(['Machine', 'Running', 'deleting']);
  });

  it('shows a kind and an event type that it does not know', () => {
    const story = passing();
    const seq = story.events.length;
    story.events.push({ seq, ms: 0, type: 'object', rv: ++story.rv, kind: 'Widget', key: 'w', facts: { size: 2 } });
    story.events.push({ seq: seq + 1, ms: 0, type: 'tremor', node: 'a' });
    expect(laneOf(story, 'Widget w')).to.deep.include({ kind: 'Widget', name: 'w' });
    expect(laneOf(story, 'Widget w').states[0].label).to.equal('size 2');
    expect(laneOf(story, 'tremor')).to.include({ kind: 'Node', name: 'a' });
  });
});
