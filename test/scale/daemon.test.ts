import { expect } from 'chai';
import fc from 'fast-check';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { daemonStaysUp } from '../../suites/scale/requirements/daemon-stays-up.js';
import { doneMeansIdle } from '../../suites/scale/requirements/done-means-idle.js';
import { mixedOsConverges } from '../../suites/scale/requirements/mixed-os-converges.js';
import { nodeJoins } from '../../suites/scale/requirements/node-joins.js';
import { removalNeverDegrades } from '../../suites/scale/requirements/removal-never-degrades.js';
import { HostStory } from '../support/host-story.js';

let story: HostStory;

function bootOne() {
  story = new HostStory([]);
  story.boot('a');
}

describe('scale/node-joins', () => {
  beforeEach(bootOne);

  it('passes when every new machine reports Done', () => {
    story.boot('b');
    for (const node of ['a', 'b']) story.report(node, 'Done');
    expect(story.outcome(nodeJoins)).to.equal('pass: 2 new machines reached Done');
  });

  it('asks no config of a node that is in no pool', () => {
    story.report('a', 'Done');
    story.admin.update('Node', 'a', { labels: {} });
    story.expire();
    expect(story.outcome(nodeJoins)).to.equal('pass: 1 new machine reached Done');
  });

  it('fails a daemon that says nothing, and shows its last exit', () => {
    story.crash('a');
    story.expire();
    expect(story.outcome(nodeJoins)).to.equal('fail: a reported no config');
    expect(story.evidence(nodeJoins)).to.include('daemon: a  exited (code 2)');
  });

  for (const [state, config, reason] of [
    ['Working', 'old', 'did not finish its update to old (state Working)'],
    ['Done', 'other', 'was not sent to old'],
  ]) {
    it(`fails a node that stays ${state} on the ${config} config`, () => {
      story.report('a', state, config);
      story.expire();
      expect(story.outcome(nodeJoins)).to.equal(`fail: a ${reason}`);
    });
  }

  it('is inconclusive with no machine, with no expiry, and when the node just went', () => {
    expect(new HostStory().outcome(nodeJoins)).to.equal('inconclusive: no machine booted');
    expect(story.outcome(nodeJoins)).to.match(/^inconclusive: the scenario ended before/);
    story.daemon.delete('Node', 'a');
    expect(story.outcome(nodeJoins)).to.equal('inconclusive: the daemon on a never reported Done');
  });
});

describe('scale/done-means-idle', () => {
  const watch = () => {
    story.settle();
    story.inspect('a');
  };

  beforeEach(bootOne);

  it('passes changes before Done, and reads after it', () => {
    story.run('a', 'rpm-ostree cleanup -r');
    story.findChanged('a', '/home/core/.ssh/authorized_keys');
    story.report('a', 'Done');
    story.run('a', 'rpm-ostree status', 'read');
    watch();
    expect(story.outcome(doneMeansIdle)).to.equal('pass: held for 1 Done report');
  });

  it('fails a change after Done, and prefers a command as the reason', () => {
    story.report('a', 'Done');
    story.findChanged('a', '/etc/motd');
    expect(story.outcome(doneMeansIdle)).to.equal(
      'fail: a reported Done while its host was still changing: a change of /etc/motd',
    );
    story.run('a', 'rpm-ostree cleanup -r');
    expect(story.outcome(doneMeansIdle)).to.match(/^fail: .*: rpm-ostree cleanup -r$/);
    expect(story.evidence(doneMeansIdle).at(-1)).to.equal('daemon: a  rpm-ostree cleanup -r (the node reports Done)');
  });

  it('fails a daemon that starts an update before it says Working', () => {
    story.report('a', 'Done');
    story.changeConfig();
    story.target('a');
    story.reboot('a');
    expect(story.outcome(doneMeansIdle)).to.match(/^fail: .*: systemctl reboot$/);
  });

  it('does not blame a file that may have changed just before Done', () => {
    const lastScan = story.rv;
    story.report('a', 'Done');
    story.findChanged('a', '/etc/motd', lastScan);
    watch();
    expect(story.finding(doneMeansIdle).verdict).to.equal('pass');
  });

  it('is inconclusive until the host was watched and then inspected', () => {
    expect(story.outcome(doneMeansIdle)).to.equal('inconclusive: there was no Done report');
    story.settle();
    story.report('a', 'Done');
    story.inspect('a');
    story.settle();
    expect(story.outcome(doneMeansIdle)).to.equal('inconclusive: no host was watched after it reported Done');
  });

  it('is inconclusive after an unknown command, unless a known one fails it', () => {
    story.report('a', 'Done');
    story.run('a', 'tuned-adm off', 'unknown');
    watch();
    expect(story.outcome(doneMeansIdle)).to.match(/^inconclusive: it is not known whether "tuned-adm off" changes/);
    story.run('a', 'systemctl disable crio');
    expect(story.finding(doneMeansIdle).verdict).to.equal('fail');
  });

  it('fails exactly when a model sees a change that can only have come while Done', () => {
    const step = fc.tuple(
      fc.constantFrom('Done', 'Done', 'Working', 'command', 'read', 'scan', 'file'),
      fc.constantFrom('a', 'b'),
    );
    const verdicts = new Set();
    const property = fc.property(fc.array(step, { maxLength: 14 }), (steps) => {
      bootOne();
      story.boot('b');
      const hosts = { a: { scannedAt: story.rv }, b: { scannedAt: story.rv } };
      let broken = false;
      for (const [what, node] of steps) {
        const host = hosts[node];
        if (what === 'Done' || what === 'Working') {
          story.report(node, what);
          host.done = what === 'Done';
          host.doneSinceScan &&= host.done;
        } else if (what === 'command' || what === 'read') {
          story.run(node, what, what === 'read' ? 'read' : 'change');
          broken ||= what === 'command' && host.done;
        } else {
          if (what === 'file') story.findChanged(node, '/etc/motd', host.scannedAt);
          broken ||= what === 'file' && host.doneSinceScan;
          Object.assign(host, { scannedAt: story.rv, doneSinceScan: host.done });
        }
      }
      const failed = story.finding(doneMeansIdle).verdict === 'fail';
      verdicts.add(failed);
      expect(failed).to.equal(Boolean(broken));
    });
    fc.assert(property, { seed: 68336, numRuns: 300 });
    expect([...verdicts]).to.have.members([true, false]);
  });
});

describe('scale/removal-never-degrades', () => {
  const shutDown = () => story.host('a', 'shutdown', 'shutting down');
  const degradePool = () => story.controller.update('MachineConfigPool', 'worker', { Degraded: 'True' });
  const vanish = () => {
    story.admin.delete('Node', 'a');
    story.settle();
  };

  beforeEach(() => {
    bootOne();
    story.report('a', 'Done');
  });

  it('passes once the pool was watched without the node', () => {
    expect(story.outcome(removalNeverDegrades)).to.equal('inconclusive: there was no removed node');
    shutDown();
    story.settle();
    expect(story.outcome(removalNeverDegrades)).to.equal('inconclusive: the pool was not watched after a had gone');
    vanish();
    expect(story.outcome(removalNeverDegrades)).to.equal('pass: held for 1 removed node');
  });

  for (const state of ['Degraded', 'Unreconcilable']) {
    it(`fails a node that goes ${state} at the shutdown`, () => {
      shutDown();
      story.host('a', 'signal', 'SIGTERM to rpm-ostree cleanup -r');
      story.report('a', state);
      expect(story.outcome(removalNeverDegrades)).to.equal(
        'fail: a reported Done, and went Degraded when it was removed',
      );
      expect(story.evidence(removalNeverDegrades)).to.include('host: a  SIGTERM to rpm-ostree cleanup -r');
    });
  }

  it("fails a node that goes Degraded between its Machine's deletion and the shutdown", () => {
    story.admin.create('Machine', 'machines/a', { node: 'a', deleting: true, windows: false });
    story.report('a', 'Degraded');
    shutDown();
    expect(story.outcome(removalNeverDegrades)).to.match(/^fail: a reported Done, and went Degraded/);
  });

  it('is inconclusive for a node that had failed before', () => {
    story.report('a', 'Degraded');
    shutDown();
    vanish();
    expect(story.outcome(removalNeverDegrades)).to.equal('inconclusive: no node was removed while it reported Done');
  });

  it("fails a pool that goes Degraded, unless its controller is not the target's", () => {
    shutDown();
    degradePool();
    vanish();
    expect(story.outcome(removalNeverDegrades)).to.equal('fail: pool worker went Degraded when a was removed');
    story.header.roles.controller = { playedBy: 'reference' };
    expect(story.finding(removalNeverDegrades).verdict).to.equal('pass');
  });

  it('excuses a pool that another node degraded', () => {
    story.kubelet.create('Node', 'b', { state: 'Degraded' });
    shutDown();
    degradePool();
    vanish();
    expect(story.finding(removalNeverDegrades).verdict).to.equal('pass');
  });
});

describe('scale/daemon-stays-up', () => {
  const verdictElsewhere = () => findingIn(story.history(), daemonStaysUp)?.verdict;

  beforeEach(bootOne);

  it('passes a daemon that reaches Done and is watched after the login', () => {
    expect(story.outcome(daemonStaysUp)).to.equal('inconclusive: nothing happened on a host');
    story.report('a', 'Done');
    story.settle();
    story.logIn('a');
    expect(story.outcome(daemonStaysUp)).to.equal('inconclusive: the daemon was not watched after the last event');
    story.settle();
    expect(story.outcome(daemonStaysUp)).to.equal('pass: the daemon stayed up and reached Done');
  });

  it('fails a crash after an event, in any scenario, though the daemon recovers', () => {
    story.host('a', 'health', 'a reset', { rv: undefined });
    story.crash('a');
    story.report('a', 'Done');
    story.settle();
    expect(story.outcome(daemonStaysUp)).to.equal('fail: the daemon on a exited after a reset');
    expect(verdictElsewhere()).to.equal('fail');
  });

  it('blames no event for an earlier exit, an exit on another host, or a reboot', () => {
    story.crash('a');
    story.logIn('a');
    story.crash('b');
    story.process('daemon', 'stopped', { node: 'a', detail: 'reboot' });
    story.report('a', 'Done');
    story.settle();
    expect(story.finding(daemonStaysUp).verdict).to.equal('pass');
  });

  it('fails a stall after a login, in its own scenarios only', () => {
    story.logIn('a');
    story.expire('nodes: held');
    expect(story.finding(daemonStaysUp).verdict).to.equal('inconclusive');
    story.expire();
    expect(story.outcome(daemonStaysUp)).to.equal('fail: a reported no config');
    expect(verdictElsewhere()).to.equal(undefined);
  });

  it('does not pass a node that went without reporting Done', () => {
    story.logIn('a');
    story.daemon.delete('Node', 'a');
    story.settle();
    expect(story.outcome(daemonStaysUp)).to.equal('inconclusive: the daemon on a never reported Done');
  });
});

describe('scale/mixed-os-converges', () => {
  const removeSet = () => story.admin.delete('MachineSet', 'machines/rhcos');

  beforeEach(() => {
    story = new HostStory([]);
    story.admin.create('MachineSet', 'machines/rhcos', { replicas: 1 });
    story.boot('rhel', 'rhel');
  });

  it('passes a pool that ends Updated, once the MachineSets are gone', () => {
    story.report('rhel', 'Done');
    story.reportUpdated();
    expect(story.outcome(mixedOsConverges)).to.equal('inconclusive: RHEL workers did not replace the MachineSets');
    removeSet();
    expect(story.outcome(mixedOsConverges)).to.equal('pass: the pool ended Updated with RHEL workers alone');
  });

  it('fails a RHEL worker that never reports', () => {
    removeSet();
    story.expire();
    expect(story.outcome(mixedOsConverges)).to.equal('fail: rhel reported no config');
  });

  it('fails a pool that does not count it', () => {
    story.report('rhel', 'Done');
    removeSet();
    story.expire();
    expect(story.outcome(mixedOsConverges)).to.match(/^fail: pool worker did not report Updated/);
  });

  it('does not pass a pool that the RHEL worker has left', () => {
    removeSet();
    story.daemon.update('Node', 'rhel', { labels: {} });
    expect(story.finding(mixedOsConverges).verdict).to.equal('inconclusive');
    story.daemon.delete('Node', 'rhel');
    expect(story.outcome(mixedOsConverges)).to.equal('inconclusive: the daemon on rhel never reported Done');
  });
});
