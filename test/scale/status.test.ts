import { expect } from 'chai';
import { comesToRest } from '../../suites/scale/requirements/comes-to-rest.js';
import { countsFollowNodes } from '../../suites/scale/requirements/counts-follow-nodes.js';
import { degradedSaysWhy } from '../../suites/scale/requirements/degraded-says-why.js';
import { degradedShows } from '../../suites/scale/requirements/degraded-shows.js';
import { statusIsTrue } from '../../suites/scale/requirements/status-is-true.js';
import { DrainStory } from '../support/drain-story.js';

const report = (story, status) => story.controller.update('MachineConfigPool', 'worker', status);

describe('scale/status-is-true', () => {
  function halfWay() {
    const story = new DrainStory(['a', 'b'], { machineCount: 2, current: 'old' });
    story.changeConfig();
    story.roll('a');
    story.target('b');
    return story;
  }

  for (const [says, status] of Object.entries({
    Updated: { Updated: 'True' },
    'the configuration new': { current: 'new' },
    'updatedMachineCount 2': { updatedMachineCount: 2 },
  }))
    it(`fails a pool that reports ${says} too early`, () => {
      const story = halfWay();
      report(story, status);
      expect(story.outcome(statusIsTrue)).to.equal(`fail: pool worker reported ${says} while b had not reached new`);
    });

  it('passes a report that misses a node which has just joined', () => {
    const story = halfWay();
    story.roll('b');
    story.kubelet.create('Node', 'c');
    story.reportUpdated();
    expect(story.outcome(statusIsTrue)).to.equal('pass: held for 1 report');
  });

  it('does not read a status that is about an older generation', () => {
    const story = new DrainStory(['a'], { machineCount: 1, Updated: 'True', generation: 1, observedGeneration: 1 });
    report(story, { target: 'new', generation: 2 });
    expect(story.outcome(statusIsTrue)).to.equal('inconclusive: no pool was reported Updated after a rollout');
  });
});

describe('scale/counts-follow-nodes', () => {
  it('fails a status that never shows the generation, although its counts are right', () => {
    const story = new DrainStory(['a'], { generation: 2, observedGeneration: 1, Updated: 'True', Updating: 'False' });
    const counts = { machineCount: 1, updatedMachineCount: 1, readyMachineCount: 1 };
    report(story, { ...counts, unavailableMachineCount: 0, degradedMachineCount: 0 });
    expect(story.outcome(countsFollowNodes)).to.match(/^pass/);
    story.expire();
    expect(story.outcome(countsFollowNodes)).to.equal('fail: pool worker has observedGeneration 1 at generation 2');
  });
});

function failed(state = 'Degraded') {
  const story = new DrainStory(['a'], { degradedMachineCount: 0, Degraded: 'False' });
  story.daemon.update('Node', 'a', { state, reason: 'disk' });
  return story;
}

const shown = { degradedMachineCount: 1, Degraded: 'True', degradedMessage: 'a: disk' };

describe('scale/degraded-shows', () => {
  it('fails a count, or a condition, that hides the node', () => {
    const [uncounted, healthy] = [failed('Unreconcilable'), failed()];
    report(healthy, { degradedMachineCount: 1 });
    for (const story of [uncounted, healthy]) story.expire();
    expect(uncounted.outcome(degradedShows)).to.equal(
      'fail: pool worker has degradedMachineCount 0 while a is Unreconcilable',
    );
    expect(healthy.outcome(degradedShows)).to.equal('fail: pool worker has Degraded False while a is Degraded');
  });

  it('passes a pool that shows it, and fails one that goes on after the repair', () => {
    const story = failed();
    report(story, shown);
    expect(story.outcome(degradedShows)).to.match(/^pass/);
    story.daemon.update('Node', 'a', { state: 'Done' });
    report(story, { degradedMachineCount: 0 });
    story.expire();
    expect(story.outcome(degradedShows)).to.equal('fail: pool worker has Degraded True while no node of it has failed');
  });
});

describe('scale/degraded-says-why', () => {
  it('needs the message to follow a change of the reason alone', () => {
    const story = failed();
    report(story, shown);
    expect(story.outcome(degradedSaysWhy)).to.equal('inconclusive: no Degraded node changed its reason');
    story.daemon.update('Node', 'a', { reason: 'image' });
    const stale = story.events.length;
    report(story, { degradedMessage: 'a: image' });
    expect(story.outcome(degradedSaysWhy)).to.match(/^pass/);
    story.events.length = stale;
    story.expire();
    expect(story.outcome(degradedSaysWhy)).to.equal('fail: pool worker says "a: disk", where a reports "image"');
  });
});

describe('scale/comes-to-rest', () => {
  const stamp = (story) =>
    story.controller.request('MachineConfigPool', { verb: 'update', key: 'worker', rv: ++story.rv });
  const rewrite = (story) => story.controller.request('MachineConfigPool', { verb: 'update', key: 'worker', rv: 1 });
  const disturb = (story) => story.admin.update('Node', 'a', { ready: false });
  const rest = () => undefined;

  function leftAlone(...rounds) {
    const story = new DrainStory(['a'], { Updated: 'True', machineCount: 1 });
    for (const round of rounds) story.settle(() => round(story));
    return story.outcome(comesToRest);
  }

  it('fails writes that go on, although they change no recorded fact', () => {
    expect(leftAlone(stamp, stamp, stamp)).to.equal(
      'fail: the controller kept changing machineconfigpools worker while nothing else happened',
    );
  });

  it('passes work that ends, and writes that change nothing', () => {
    expect(leftAlone(stamp, stamp, rest)).to.match(/^pass/);
    expect(leftAlone(rewrite, rewrite, rewrite)).to.match(/^pass/);
  });

  it('decides nothing on one late write, or when someone else wrote', () => {
    expect(leftAlone(rest, rest, stamp)).to.match(/^inconclusive/);
    expect(leftAlone(stamp, disturb, stamp)).to.equal('inconclusive: the cluster was not left alone for long enough');
  });
});
