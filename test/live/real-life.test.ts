// What is ordinary on a real cluster, and never happens in the lab.
import { expect } from 'chai';
import { poolOf } from '../../helpers/openshift/pools.js';
import { findingIn, remarkIn } from '../../helpers/verdicts/finding.js';
import { drainAckTrue } from '../../suites/drain/requirements/drain-ack-true.js';
import { maxUnavailable } from '../../suites/drain/requirements/max-unavailable.js';
import { respectsBudgets } from '../../suites/drain/requirements/respects-budgets.js';
import { uncordonAckTrue } from '../../suites/drain/requirements/uncordon-ack-true.js';
import { degradedTracksPause } from '../../suites/proxy/requirements/degraded-tracks-pause.js';
import { pausedHolds } from '../../suites/proxy/requirements/paused-holds.js';
import { revertNoMaintenance } from '../../suites/proxy/requirements/revert-no-maintenance.js';
import { revertRestores } from '../../suites/proxy/requirements/revert-restores.js';
import { logsInWithNewKey } from '../../suites/windows/requirements/logs-in-with-new-key.js';
import { rotationCompletes } from '../../suites/windows/requirements/rotation-completes.js';
import { waitsForReplacement } from '../../suites/windows/requirements/waits-for-replacement.js';
import { DrainStory } from '../support/drain-story.js';
import { none, proxy1, ProxyStory } from '../support/proxy-story.js';
import { WindowsStory } from '../support/windows-story.js';

function live(story) {
  story.header.cluster.kind = 'existing';
  return story;
}

describe('a pod that comes to a live node during its drain', () => {
  let story;
  beforeEach(() => {
    story = live(new DrainStory(['a', 'b']));
    story.addPod('a', 'db-0');
    story.request('drain', 'a');
    story.cordon('a');
  });

  for (const name of ['pruner', 'db-0']) {
    it(`leaves that drain out, and the others count (${name === 'db-0' ? 'under its old name' : 'a new one'})`, () => {
      story.remove('db-0');
      story.addPod('a', name);
      story.acknowledge('a');
      expect(story.outcome(drainAckTrue)).to.equal('inconclusive: a pod came to a during its drain');
      story.drain('b');
      expect(story.outcome(drainAckTrue)).to.equal('pass: held for 1 acknowledged drain');
    });
  }

  it('does not excuse one that was there before', () => {
    story.addPod('a', 'pruner');
    story.acknowledge('a');
    expect(story.outcome(drainAckTrue)).to.equal(
      'fail: a was acknowledged as drained while pod apps/db-0 is still there',
    );
  });
});

describe('a doubt about a requirement that is only watched', () => {
  it('is a remark in an observation, and no finding', () => {
    const story = live(new DrainStory());
    story.header.doubts = { [respectsBudgets.id]: 'anyone may delete a pod' };
    story.addPod('a', 'web');
    story.controller.delete('Pod', 'apps/web');
    expect(findingIn(story.history(), respectsBudgets)).to.equal(undefined);
    expect(remarkIn(story.history(), respectsBudgets)).to.equal(
      'pod apps/web was deleted, not evicted, but anyone may delete a pod',
    );
    delete story.header.doubts;
    expect(findingIn(story.history(), respectsBudgets).verdict).to.equal('fail');
    expect(remarkIn(story.history(), respectsBudgets)).to.equal(undefined);
  });
});

describe('a gap in a watch', () => {
  let story;
  const verdicts = () => [uncordonAckTrue, drainAckTrue, maxUnavailable].map((each) => story.finding(each).verdict);
  function gap(kind, changed, meanwhile = () => story.rv++) {
    const since = story.rv;
    meanwhile();
    story.record({ type: 'gap', kind, since, rv: story.rv, changed });
  }
  beforeEach(() => {
    story = live(new DrainStory(['a', 'b']));
    story.changeConfig();
    story.roll('a');
  });

  it('costs nothing when no judged requirement reads the kind', () => {
    gap('MachineSet', true, () => story.roll('b'));
    expect(verdicts()).to.deep.equal(['pass', 'pass', 'pass']);
  });

  it('on pods costs nothing between two drains', () => {
    gap('Pod', true);
    story.roll('b');
    expect(verdicts()).to.deep.equal(['pass', 'pass', 'pass']);
  });

  it('on pods during an acknowledgement passes no drain, since a pod may have come and gone', () => {
    gap('Pod', false, () => story.roll('b'));
    expect(verdicts()).to.deep.equal(['pass', 'inconclusive', 'pass']);
  });

  it('on pods does not blame a drain for an eviction that it hid', () => {
    story.addPod('b', 'web');
    gap('Pod', true, () => {
      story.roll('b');
      story.change('Pod', 'apps/web', null);
    });
    expect(verdicts()).to.deep.equal(['pass', 'inconclusive', 'pass']);
  });

  it('on pods does not take a pod that was first seen after it for a latecomer', () => {
    gap('Pod', true, () => {
      story.request('drain', 'b');
      story.addPod('b', 'web');
    });
    story.cordon('b');
    story.acknowledge('b');
    expect(story.finding(drainAckTrue).verdict).to.equal('inconclusive');
  });

  it('on pods leaves a later failure standing', () => {
    gap('Pod', true, () => story.addPod('b', 'web'));
    story.roll('b');
    expect(verdicts()).to.deep.equal(['pass', 'fail', 'pass']);
  });

  it('on pools that changed puts every later targeting in doubt', () => {
    gap('MachineConfigPool', true);
    story.roll('b');
    expect(verdicts()).to.deep.equal(['pass', 'pass', 'inconclusive']);
  });

  it('on pools that did not change puts only a targeting within it in doubt', () => {
    gap('MachineConfigPool', false);
    expect(verdicts()).to.deep.equal(['pass', 'pass', 'pass']);
    gap('MachineConfigPool', false, () => story.roll('b'));
    expect(verdicts()).to.deep.equal(['pass', 'pass', 'inconclusive']);
  });

  it('on pools may hide the end of a pause', () => {
    story = live(new ProxyStory());
    story.pause();
    story.changeConfig();
    gap('MachineConfigPool', true, () => story.target('a'));
    expect(story.finding(pausedHolds).verdict).to.equal('inconclusive');
  });
});

describe('pools', () => {
  it('give a master that a custom pool also selects to master', () => {
    const pools = ['master', 'worker', 'infra', 'gpu'].map((name) => [
      name,
      { nodeSelector: { matchLabels: { [name]: '' } } },
    ]);
    const poolWith = (...names) => poolOf({ labels: Object.fromEntries(names.map((name) => [name, ''])) }, pools);
    expect(poolWith('master', 'worker', 'infra')).to.equal('master');
    expect(poolWith('worker', 'master')).to.equal('master');
    expect(poolWith('worker', 'infra')).to.equal('infra');
    expect(poolWith('worker')).to.equal('worker');
    expect(poolWith('master', 'infra', 'gpu')).to.equal(undefined);
  });

  it('are held to maxUnavailable in a rollout that changes only the image', () => {
    const story = live(new DrainStory(['a', 'b', 'c']));
    story.controller.update('Node', 'a', { desiredImage: 'new' });
    story.daemon.update('Node', 'a', { currentImage: 'new' });
    story.controller.update('Node', 'b', { desiredImage: 'new' });
    expect(story.outcome(maxUnavailable)).to.equal('pass: held for 2 targeted nodes');
    story.controller.update('Node', 'c', { desiredImage: 'new' });
    expect(story.outcome(maxUnavailable)).to.match(/^fail: c was targeted, which put 2 nodes/);
  });
});

describe('a MachineConfig that another adds during a live pause', () => {
  function revertedTo(target, meanwhile, sources) {
    const story = live(new ProxyStory());
    if (sources) story.controller.update('MachineConfigPool', 'worker', { sources });
    story.pause();
    story.propagate(proxy1, 'one');
    meanwhile(story);
    story.propagate(none, target);
    story.settle();
    story.unpause();
    story.settle();
    if (target !== 'old') story.roll('a');
    story.changeForReal();
    story.roll('a');
    if (target !== 'old') story.expire();
    return story;
  }
  const verdicts = (story) => [revertNoMaintenance, revertRestores].map((each) => story.finding(each).verdict);
  const listed = (story) => story.controller.update('MachineConfigPool', 'worker', { sources: ['00', '97'] });
  const created = (story) => story.change('MachineConfig', '97', { kernelArguments: [], files: {} });

  it('excuses a target that does not come back', () => {
    expect(verdicts(revertedTo('other', listed, ['00']))).to.deep.equal(['inconclusive', 'inconclusive']);
    expect(verdicts(revertedTo('other', created))).to.deep.equal(['inconclusive', 'inconclusive']);
  });

  it('costs no pass when it changes nothing', () => {
    expect(revertedTo('old', listed, ['00']).finding(revertNoMaintenance).verdict).to.equal('pass');
  });

  it('is the only excuse, and none in the lab', () => {
    expect(verdicts(revertedTo('other', () => undefined, ['00']))).to.deep.equal(['fail', 'fail']);
    const story = revertedTo('other', listed, ['00']);
    story.header.cluster.kind = 'local';
    expect(verdicts(story)).to.deep.equal(['fail', 'fail']);
  });
});

describe('a live ClusterOperator that stops being Available during the pause', () => {
  function verdictAfter(...reports) {
    const story = live(new ProxyStory());
    story.admin.create('MachineConfigPool', 'master', { current: 'old', nodeSelector: undefined });
    story.admin.update('MachineConfigPool', 'master', { paused: true });
    const change = (proxy, target) => {
      story.propagate(proxy);
      story.controller.update('MachineConfigPool', 'master', { target });
    };
    const available = { Available: 'True', AvailableReason: 'AsExpected' };
    change(proxy1, 'one');
    for (const AvailableReason of reports)
      story.reportHealth({
        Degraded: 'True',
        ...(AvailableReason ? { Available: 'False', AvailableReason } : available),
      });
    change(none, 'old');
    story.reportHealth({ ...available, Degraded: 'False' });
    return story.finding(degradedTracksPause).verdict;
  }

  it('passes if that had another reason, and went by', () => {
    expect(verdictAfter('MachineConfigDaemonFailed', '')).to.equal('pass');
  });

  it('passes nothing if it lasted until the revert', () => {
    expect(verdictAfter('MachineConfigDaemonFailed')).to.equal('inconclusive');
  });

  it('fails if the pool was the reason', () => {
    expect(verdictAfter('MachineConfigDaemonFailed', 'RequiredPoolsFailed', '')).to.equal('fail');
  });
});

describe('a live key rotation', () => {
  let story;
  beforeEach(() => {
    story = live(new WindowsStory({ a: 2, b: 2 }));
    story.rotate();
  });

  it('is paced within each set', () => {
    story.delete('a1');
    story.delete('b1');
    story.addMachine('a3');
    story.addMachine('b3');
    story.settle();
    story.addNode('a3', 'new');
    story.delete('a2');
    expect(story.outcome(waitsForReplacement)).to.equal('pass: it waited through 1 phase of a replacement');
  });

  const replacedBy = (phase) => () => {
    story.delete('a1');
    story.takeApart('a1');
    story.addMachine('a3', { phase });
  };
  const finishB = () => [1, 2].forEach((index) => story.replace(`b${index}`, `b${index + 2}`));

  for (const [delay, provoke] of [
    ['Machine a1 is still being deleted', () => story.delete('a1')],
    ['Machine a3 is in phase Failed', replacedBy('Failed')],
    ['Machine a3 is in phase Provisioning', replacedBy('Provisioning')],
  ]) {
    it(`is not failed while ${delay}`, () => {
      provoke();
      finishB();
      story.expire();
      for (const requirement of [rotationCompletes, logsInWithNewKey])
        expect(story.outcome(requirement)).to.equal(
          `inconclusive: the cloud or a budget held the rotation up: ${delay}`,
        );
    });
  }

  it('is failed for another set that nothing holds up', () => {
    story.delete('a1');
    story.expire();
    expect(story.outcome(rotationCompletes)).to.equal('fail: Machine b1 was not replaced');
  });

  it('is failed for an instance that the operator leaves unconfigured', () => {
    replacedBy('Provisioned')();
    finishB();
    story.expire();
    expect(story.finding(rotationCompletes).verdict).to.equal('fail');
  });
});
