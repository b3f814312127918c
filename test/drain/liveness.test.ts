import { expect } from 'chai';
import { recovers } from '../../suites/drain/requirements/recovers.js';
import { survivesRestart } from '../../suites/drain/requirements/survives-restart.js';
import { DrainStory } from '../support/drain-story.js';

let story: DrainStory;

function beginRollout() {
  story = new DrainStory(['a', 'b']);
  story.changeConfig();
  story.target('a');
}

function finishRollout() {
  story.drain('a');
  story.finish('a');
  story.roll('b');
}

describe('drain/recovers', () => {
  const outcomeOfExpiry = (...held) => {
    story.expire(...held);
    return story.outcome(recovers);
  };

  beforeEach(beginRollout);

  it('passes a rollout that ends Updated', () => {
    finishRollout();
    story.reportUpdated();
    expect(story.outcome(recovers)).to.equal('pass: 4 requests ended with every pool Updated');
  });

  it('is inconclusive when no drain was requested', () => {
    expect(outcomeOfExpiry()).to.equal('inconclusive: no drain was requested');
  });

  it('is inconclusive when no wait expired', () => {
    story.request('drain', 'a');
    expect(story.outcome(recovers)).to.equal(
      "inconclusive: the scenario ended before the target's time was up: a got no acknowledgement of drain-new",
    );
  });

  it('does not blame the target for a wait that expired under a fault, or before any request', () => {
    story.expire();
    story.request('drain', 'a');
    story.expire('evictions: 500, injected');
    finishRollout();
    story.reportUpdated();
    expect(story.finding(recovers).verdict).to.equal('pass');
  });

  it('fails a request that is not acknowledged in time, even if it is later', () => {
    story.request('drain', 'a');
    story.expire();
    finishRollout();
    story.reportUpdated();
    expect(story.outcome(recovers)).to.equal('fail: a got no acknowledgement of drain-new');
    expect(story.evidence(recovers).at(-1)).to.equal('harness: gave up after 5 s waiting for the target (stuck)');
  });

  it('shows the request that was not acknowledged, and no later one', () => {
    story.request('drain', 'a');
    story.expire();
    finishRollout();
    expect(story.evidence(recovers)).to.deep.equal([
      'daemon: a  state = Working, desiredDrain = drain-new',
      'harness: gave up after 5 s waiting for the target (stuck)',
    ]);
  });

  it('fails a node that stays cordoned', () => {
    finishRollout();
    story.cordon('b');
    story.reportUpdated();
    expect(outcomeOfExpiry()).to.equal('fail: b stayed cordoned');
  });

  it('fails a node that is left behind, whatever the pool claims', () => {
    story.drain('a');
    story.finish('a');
    story.reportUpdated();
    expect(outcomeOfExpiry()).to.equal('fail: b was not sent to new');
  });

  for (const status of [{ Updated: 'False' }, { current: 'old' }, { updatedMachineCount: 1 }]) {
    it(`fails a pool that ends with ${JSON.stringify(status)}`, () => {
      finishRollout();
      story.reportUpdated();
      story.controller.update('MachineConfigPool', 'worker', status);
      expect(outcomeOfExpiry()).to.equal('fail: pool worker did not report Updated, although all its nodes are');
    });
  }

  it('does not pass a controller that gets rid of its requests by deleting the nodes', () => {
    story.request('drain', 'a');
    story.controller.delete('Node', 'a');
    story.controller.delete('Node', 'b');
    expect(story.outcome(recovers)).to.equal('inconclusive: every node that made a request is gone');
  });
});

describe('drain/survives-restart', () => {
  const restart = () => {
    story.process('controller', 'stopped');
    story.process('controller', 'started');
  };

  beforeEach(beginRollout);

  it('passes a rollout that ends after the kill', () => {
    story.request('drain', 'a');
    restart();
    finishRollout();
    story.reportUpdated();
    expect(story.outcome(survivesRestart)).to.equal('pass: the rollout ended after a SIGKILL mid-drain');
  });

  it('is inconclusive when the kill missed the drain, or was an exit of its own', () => {
    restart();
    story.request('drain', 'a');
    story.process('controller', 'exited');
    finishRollout();
    story.reportUpdated();
    expect(story.outcome(survivesRestart)).to.equal('inconclusive: the controller was not killed mid-drain');
  });

  it('fails a controller that forgets the drain', () => {
    story.request('drain', 'a');
    restart();
    story.expire();
    expect(story.outcome(survivesRestart)).to.equal('fail: a got no acknowledgement of drain-new');
    expect(story.evidence(survivesRestart)).to.include('controller: stopped (SIGKILL)');
  });

  it('fails a controller that finishes, but takes the cordon for a finished drain', () => {
    story.addPod('a', 'web');
    story.request('drain', 'a');
    restart();
    finishRollout();
    story.reportUpdated();
    expect(story.outcome(survivesRestart)).to.equal(
      'fail: a was acknowledged as drained while pod apps/web is still there',
    );
  });

  it('fails a controller that forgets which node it had taken', () => {
    story.request('drain', 'a');
    restart();
    story.target('b');
    expect(story.outcome(survivesRestart)).to.match(/^fail: b was targeted, which put 2 nodes/);
  });
});
