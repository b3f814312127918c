import { expect } from 'chai';
import { controllerStaysUp } from '../../suites/scale/requirements/controller-stays-up.js';
import { countsFollowNodes } from '../../suites/scale/requirements/counts-follow-nodes.js';
import { joinsMidRollout } from '../../suites/scale/requirements/joins-mid-rollout.js';
import { removalFreesSlot } from '../../suites/scale/requirements/removal-frees-slot.js';
import { DrainStory } from '../support/drain-story.js';

let story: DrainStory;

function beginRollout(nodes = ['a', 'b']) {
  story = new DrainStory(nodes);
  story.changeConfig();
  story.target('a');
}

function removeNode(node) {
  story.admin.delete('Node', node);
  story.nodes.splice(story.nodes.indexOf(node), 1);
}

const atRest = (count) => ({
  machineCount: count,
  updatedMachineCount: count,
  readyMachineCount: count,
  unavailableMachineCount: 0,
  degradedMachineCount: 0,
  Updated: 'True',
  Updating: 'False',
});
const report = (status, pool = 'worker') => story.controller.update('MachineConfigPool', pool, status);

describe('scale/counts-follow-nodes', () => {
  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    report(atRest(2));
    removeNode('b');
  });

  it('passes counts that follow, down to zero', () => {
    report(atRest(1));
    removeNode('a');
    report(atRest(0));
    expect(story.outcome(countsFollowNodes)).to.equal('pass: the counts followed 4 changes of nodes');
  });

  it('is inconclusive with no node, or while the controller still has time', () => {
    expect(new DrainStory([]).outcome(countsFollowNodes)).to.equal('inconclusive: no node came or went');
    expect(story.outcome(countsFollowNodes)).to.match(/^inconclusive: the scenario ended before/);
  });

  for (const [field, right] of Object.entries(atRest(1))) {
    it(`fails a wrong ${field}, though it is mended later`, () => {
      const wrong = { True: 'False', False: 'True' }[right] ?? right + 1;
      report({ ...atRest(1), [field]: wrong });
      story.expire();
      report(atRest(1));
      expect(story.outcome(countsFollowNodes)).to.equal(
        `fail: pool worker has ${field} ${wrong}, where its nodes make it ${right}`,
      );
    });
  }

  it('lets a Degraded node count as unavailable or not', () => {
    story.daemon.update('Node', 'a', { state: 'Degraded' });
    for (const unavailableMachineCount of [0, 1]) {
      report({
        ...atRest(0),
        machineCount: 1,
        degradedMachineCount: 1,
        unavailableMachineCount,
        Updated: 'False',
        Updating: 'True',
      });
      expect(story.finding(countsFollowNodes).verdict).to.equal('pass');
    }
  });

  it('fails the pool that a relabelled node has left', () => {
    story.admin.create('MachineConfigPool', 'infra', { nodeSelector: { matchLabels: { infra: '' } }, ...atRest(1) });
    story.kubelet.create('Node', 'c', { labels: { role: 'worker', infra: '' } });
    story.admin.update('Node', 'c', { labels: { role: 'worker' } });
    story.expire();
    expect(story.outcome(countsFollowNodes)).to.equal('fail: pool infra has machineCount 1, where its nodes make it 0');
  });
});

describe('scale/removal-frees-slot', () => {
  beforeEach(() => beginRollout());

  it('passes a rollout that goes on', () => {
    removeNode('a');
    story.roll('b');
    story.reportUpdated();
    expect(story.outcome(removalFreesSlot)).to.equal('pass: the rollout ended after a was deleted mid-update');
  });

  it('fails one that stalls', () => {
    removeNode('a');
    story.expire();
    expect(story.outcome(removalFreesSlot)).to.equal('fail: b was not sent to new');
    expect(story.evidence(removalFreesSlot)).to.include('admin: a  deleted');
  });

  it('is inconclusive when the deleted node was at rest', () => {
    removeNode('b');
    story.expire();
    expect(story.outcome(removalFreesSlot)).to.equal('inconclusive: no node was deleted mid-update');
  });

  it('is inconclusive when no other node needed the slot', () => {
    story.roll('b');
    removeNode('a');
    story.reportUpdated();
    expect(story.outcome(removalFreesSlot)).to.equal('inconclusive: no node was waiting for the slot of a');
  });
});

describe('scale/joins-mid-rollout', () => {
  const join = (facts = {}) => {
    story.nodes.push('late');
    story.kubelet.create('Node', 'late', facts);
  };
  const finishFirst = () => {
    story.drain('a');
    story.finish('a');
  };

  beforeEach(() => beginRollout(['a']));

  it('passes a newcomer that is updated in its turn', () => {
    join();
    finishFirst();
    story.roll('late');
    story.reportUpdated();
    expect(story.outcome(joinsMidRollout)).to.equal('pass: late joined mid-rollout and ended on the new config');
  });

  it('fails one that is forgotten', () => {
    join();
    finishFirst();
    story.expire();
    expect(story.outcome(joinsMidRollout)).to.equal('fail: late was not sent to new');
  });

  it('fails one that is updated out of turn', () => {
    join();
    story.roll('late');
    finishFirst();
    story.reportUpdated();
    expect(story.outcome(joinsMidRollout)).to.match(/^fail: late was targeted, which put 2 nodes of pool worker out/);
  });

  it('is inconclusive when it arrives on the new config', () => {
    join({ currentConfig: 'new', desiredConfig: 'new' });
    expect(story.outcome(joinsMidRollout)).to.equal('inconclusive: no node joined on an old config');
  });
});

describe('scale/controller-stays-up', () => {
  beforeEach(() => {
    story = new DrainStory(['a', 'b']);
    story.header.scenario.id = 'scale/story';
    report(atRest(2));
    removeNode('b');
  });

  it('passes once the controller has worked after the last removal', () => {
    expect(story.outcome(controllerStaysUp)).to.equal(
      'inconclusive: the controller did nothing after the last node came or went',
    );
    story.process('controller', 'stopped');
    story.process('daemon', 'exited');
    report(atRest(1));
    expect(story.outcome(controllerStaysUp)).to.equal('pass: it went on working after nodes came or went');
  });

  it('fails an exit, in a scale scenario only', () => {
    story.process('controller', 'exited', { detail: 'code 2' });
    report(atRest(1));
    expect(story.outcome(controllerStaysUp)).to.equal('fail: the controller exited with code 2');
    expect(story.evidence(controllerStaysUp)).to.include('admin: b  deleted');
    story.header.scenario.id = 'drain/story';
    expect(story.finding(controllerStaysUp).verdict).to.equal('inconclusive');
  });
});
