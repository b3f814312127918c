import { expect } from 'chai';
import { configRoleLabel, controllerConfigName } from '../../helpers/openshift/names.js';
import { carriesProxy } from '../../suites/config/requirements/carries-proxy.js';
import { followsSources } from '../../suites/config/requirements/follows-sources.js';
import { rendersSources } from '../../suites/config/requirements/renders-sources.js';
import { retargetsDegraded } from '../../suites/config/requirements/retargets-degraded.js';
import { targetExists } from '../../suites/config/requirements/target-exists.js';
import { ConfigStory } from '../support/config-story.js';
import { DrainStory } from '../support/drain-story.js';

const fileA = { files: { '/etc/a': 'one' } };

describe('config/renders-sources', () => {
  const first = {
    ...fileA,
    modes: { '/etc/a': 0o600 },
    units: { 'a.service': { enabled: true } },
    keys: ['ann'],
    kernelArguments: ['x=1'],
    image: 'os-2',
  };
  const second = {
    files: { '/etc/a': 'two' },
    units: { 'a.service': {} },
    keys: ['bob'],
    kernelArguments: ['x=2'],
    image: 'os-3',
  };
  const merged = {
    ...first,
    files: second.files,
    keys: ['bob', 'ann'],
    kernelArguments: ['x=1', 'x=2'],
    image: 'os-3',
  };

  function outcomeWith(rendered) {
    const story = new ConfigStory();
    story.put('c', second);
    story.put('b', first);
    story.put('other', { files: { '/etc/masters': 'x' } }, 'master');
    story.render('new', rendered);
    return story.outcome(rendersSources);
  }

  it('passes a merge by name, and what the controller adds of its own', () => {
    const more = {
      ...merged,
      files: { ...merged.files, '/etc/kubelet.conf': 'x' },
      kernelArguments: ['own', 'x=1', 'x=2'],
    };
    expect(outcomeWith(more)).to.equal('pass: held for 1 rendered config');
  });

  for (const [wrong, text] of [
    [{ files: {} }, 'lacks /etc/a'],
    [{ files: fileA.files }, 'has other content in /etc/a'],
    [{ files: { '/etc/a': 'undecodable' } }, 'has /etc/a in another encoding than it declares'],
    [{ files: { ...merged.files, '/etc/masters': 'x' } }, 'has /etc/masters, which is not asked for'],
    [{ modes: {} }, 'has /etc/a with mode 0644, not 0600'],
    [{ units: {} }, 'has a.service neither enabled nor disabled, not enabled'],
    [{ keys: ['bob'] }, 'lacks the SSH key ann'],
    [{ kernelArguments: ['x=2'] }, 'lacks the kernel argument x=1'],
    [{ kernelArguments: ['x=2', 'x=1'] }, 'has its kernel arguments in the order x=2 x=1'],
    [{ image: 'os-2' }, 'has the image os-2, not os-3'],
  ])
    it(`fails one that ${text}`, () => {
      expect(outcomeWith({ ...merged, ...wrong })).to.equal(`fail: the rendered config of pool worker ${text}`);
    });

  it('excuses a rendering from a cache that is behind', () => {
    expect(outcomeWith(second)).to.match(/^pass/);
  });

  it('says nothing of a history from before its facts', () => {
    const story = new DrainStory();
    story.changeConfig();
    expect(story.outcome(rendersSources)).to.equal('inconclusive: there was no rendered config');
  });

  describe('in generated sequences', () => {
    function searched() {
      const story = new ConfigStory();
      for (const [pool, steps] of [
        ['generated-1', ['a', 'b']],
        ['generated-2', ['b']],
      ]) {
        const configSelector = {
          matchExpressions: [{ key: configRoleLabel, operator: 'In', values: ['worker', pool] }],
        };
        story.admin.create('MachineConfigPool', pool, { configSelector, nodeSelector: undefined });
        for (const step of steps) story.put(`90-${pool}-${step}`, { ...fileA, gzipped: ['/etc/a'] }, pool);
        story.render(`rendered-${pool}`, { files: { '/etc/a': 'wrong' } }, pool);
      }
      return story;
    }

    it('names the seed and the shortest', () => {
      expect(searched().outcome(rendersSources)).to.equal(
        'fail: the rendered config of pool generated-2 has other content in /etc/a. Seed 1, shortest sequence found: add b (/etc/a gzipped)',
      );
    });

    it('lets the search end first', () => {
      const story = searched();
      expect(story.outcome(rendersSources, story.ended().slice(0, -1))).to.match(/^inconclusive/);
    });
  });
});

describe('config/follows-sources', () => {
  function added() {
    const story = new ConfigStory();
    story.put('b', fileA);
    story.render('new', fileA);
    story.admin.delete('MachineConfig', 'b');
    return story;
  }

  it('passes a change and its undoing', () => {
    const story = added();
    story.controller.update('MachineConfigPool', 'worker', { target: 'old' });
    expect(story.outcome(followsSources)).to.equal('pass: followed 2 changes');
  });

  it('fails a target that stays, once its time is up', () => {
    const story = added();
    expect(story.outcome(followsSources)).to.match(/^inconclusive/);
    story.expire();
    expect(story.outcome(followsSources)).to.equal(
      'fail: the target of pool worker has /etc/a, which is not asked for',
    );
  });

  it('fails a new name for the old sources', () => {
    const story = added();
    story.render('newer');
    expect(story.outcome(followsSources)).to.equal(
      'fail: the sources of pool worker are as before, but its target is newer, not old',
    );
  });

  it('needs a change', () => {
    expect(new ConfigStory().outcome(followsSources)).to.equal('inconclusive: no change was followed');
  });
});

describe('config/target-exists', () => {
  it('fails until the target is back', () => {
    const [stays, returns] = [new ConfigStory(), new ConfigStory()];
    for (const story of [stays, returns]) story.admin.delete('MachineConfig', 'old');
    stays.expire();
    returns.render('old');
    expect(stays.outcome(targetExists)).to.equal('fail: the target of pool worker does not exist');
    expect(returns.outcome(targetExists)).to.equal('pass: held for 1 deleted target');
  });
});

describe('config/carries-proxy', () => {
  const proxy = { httpsProxy: 'http://p', noProxy: 'a' };

  function outcomeWith(rendered, { removed = false } = {}) {
    const story = new ConfigStory();
    story.admin.create('ControllerConfig', controllerConfigName, proxy);
    story.render('new', { proxy: rendered });
    if (removed) story.admin.create('ControllerConfig', controllerConfigName, {});
    story.expire();
    return story.outcome(carriesProxy);
  }

  it('wants every field, and none once the proxy is removed', () => {
    expect(outcomeWith(proxy)).to.match(/^pass/);
    expect(outcomeWith({ httpsProxy: 'http://p' })).to.equal(
      'fail: the target of pool worker has nothing for noProxy, not a',
    );
    expect(outcomeWith(proxy, { removed: true })).to.equal(
      'fail: the target of pool worker has http://p for httpsProxy, not nothing',
    );
  });
});

describe('config/retargets-degraded', () => {
  it('wants the node sent back', () => {
    const story = new ConfigStory().join();
    story.render('bad');
    story.target('a');
    story.setState('Unreconcilable');
    story.controller.update('MachineConfigPool', 'worker', { target: 'old' });
    const stranded = [...story.events];
    story.target('a');
    expect(story.outcome(retargetsDegraded)).to.equal('pass: held for 1 Degraded node');
    story.events.splice(stranded.length);
    story.expire();
    expect(story.outcome(retargetsDegraded)).to.equal(
      'fail: a is still sent to bad, on which it failed, and not back to old',
    );
  });
});
