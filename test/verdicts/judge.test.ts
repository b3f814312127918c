import { expect } from 'chai';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { judge } from '../../helpers/verdicts/judge.js';
import { fail, inconclusive, pass, requirement } from '../../helpers/verdicts/requirement.js';
import { Story } from '../support/story.js';

/** Each history holds one node, whose name says what this checker makes of it. */
const promise = (id, traits = {}) =>
  requirement({
    id,
    level: 'core',
    role: 'controller',
    kind: 'safety',
    promise: 'A promise.',
    check(history) {
      const [{ key, event }] = history.changes;
      if (key === 'throws') throw new Error('a slip');
      return { good: pass('it held'), idle: inconclusive('it never arose'), bad: fail('it broke', event) }[key];
    },
    ...traits,
  });
const safe = promise('one/safe');
const extra = promise('one/extra', { level: 'extended' });

function scenario(id, node, judges = [safe], setting = {}) {
  const story = new Story({ id, judges: judges.map((judged) => judged.id), ...setting });
  story.kubelet.create('Node', node);
  return story;
}

function judged(stories, { catalogue = [safe], expectedFailures = {}, entries = {}, ...options } = {}) {
  const naming = (id) => stories.map(({ header }) => header.scenario).filter(({ judges }) => judges.includes(id));
  const planned = catalogue.map(({ id }) => [id, { scenarios: naming(id).map((named) => named.id) }]);
  const requirements = { ...Object.fromEntries(planned), ...entries };
  const plan = { level: 'core', named: [], target: { expectedFailures }, requirements, ...options };
  return judge(catalogue, plan, new Map(stories.map((story) => [story.header.scenario.id, story.history()])));
}

function upshot(stories, options?) {
  const { exitCode, requirements } = judged(stories, options);
  return `${requirements[0].verdict} (exit ${exitCode}): ${requirements[0].reason}`;
}

describe('a finding', () => {
  it('is no pass when the history is cut off, or the harness broke', () => {
    const story = scenario('s/a', 'good');
    story.sync();
    expect(story.outcome(safe, story.events)).to.equal('inconclusive: the history is cut off');
    story.record({ type: 'trouble', message: 'etcd is gone' });
    expect(story.outcome(safe)).to.equal('inconclusive: the harness broke: etcd is gone');
  });

  it('keeps a failure that was proven before the harness broke, with its evidence', () => {
    const story = scenario('s/a', 'bad');
    story.sync();
    story.record({ type: 'trouble', message: 'etcd is gone' });
    expect(story.outcome(safe)).to.equal('fail: it broke');
    expect(story.evidence(safe)).to.deep.equal(['kubelet: bad  created']);
  });

  it('is a pass only once each fault has fired that is not optional', () => {
    const story = scenario('s/a', 'good');
    story.fault('a pod list times out', { optional: true });
    const fault = story.fault('a cordon times out');
    expect(story.outcome(safe)).to.equal('inconclusive: a fault never fired: a cordon times out');
    fault.fire();
    expect(story.outcome(safe)).to.equal('pass: it held');
  });

  for (const playedBy of ['reference', 'harness']) {
    it(`gives the target neither blame nor credit for what the ${playedBy} did`, () => {
      const roles = { controller: { playedBy }, daemon: { playedBy: 'target' } };
      for (const node of ['good', 'bad'])
        expect(findingIn(scenario('s/a', node, [safe], { roles }).history(), safe)).to.equal(undefined);
    });
  }
});

describe('judge', () => {
  const good = scenario('s/good', 'good');
  const idle = scenario('s/idle', 'idle');
  const bad = scenario('s/bad', 'bad');

  it('puts fail before inconclusive, and inconclusive before pass', () => {
    expect(upshot([good, idle, bad])).to.equal('fail (exit 1): it broke');
    expect(upshot([good, idle])).to.equal('inconclusive (exit 3): s/idle: it never arose');
    expect(upshot([good, scenario('s/too', 'good')])).to.equal('pass (exit 0): held in 2 scenarios');
  });

  it('misses a scenario that was planned and left no history', () => {
    const entries = { [safe.id]: { scenarios: ['s/good', 's/lost'] } };
    expect(upshot([good], { entries })).to.equal('inconclusive (exit 3): s/lost: the scenario did not run');
  });

  it('passes nothing that no scenario names', () => {
    expect(upshot([scenario('s/a', 'good', [])])).to.equal('inconclusive (exit 3): no scenario judges it');
  });

  it('skips with the reason', () => {
    const entries = { [safe.id]: { scenarios: [], skipped: 'not selected' } };
    expect(upshot([bad], { entries })).to.equal('skipped (exit 0): not selected');
    expect(upshot([bad], { requirements: {} })).to.equal('skipped (exit 0): the run is older than this requirement');
  });

  it('passes nothing whose checker throws, in whichever scenario', () => {
    for (const judges of [[safe], []]) {
      expect(upshot([good, scenario('s/odd', 'throws', judges)])).to.equal(
        'inconclusive (exit 3): s/odd: the checker broke: a slip',
      );
    }
  });

  describe('with a scenario that does not name the requirement', () => {
    it('lets a core scenario fail a safety promise, and do nothing else', () => {
      expect(upshot([good, scenario('s/a', 'bad', [])])).to.equal('fail (exit 1): it broke');
      expect(upshot([good, scenario('s/a', 'idle', [])])).to.equal('pass (exit 0): it held');
    });

    it('does not let it fail a liveness promise', () => {
      const catalogue = [promise(safe.id, { kind: 'liveness' })];
      expect(upshot([good, scenario('s/a', 'bad', [])], { catalogue })).to.equal('pass (exit 0): it held');
    });

    it('gives an extended scenario no say', () => {
      expect(upshot([good, scenario('s/a', 'bad', [], { level: 'extended' })])).to.equal('pass (exit 0): it held');
    });
  });

  it('counts an extended requirement only under --level extended, or when it is named', () => {
    const exitCodes = (node) =>
      [{}, { level: 'extended' }, { named: [extra.id] }].map(
        (options) => judged([scenario('s/a', node, [extra])], { catalogue: [extra], ...options }).exitCode,
      );
    expect(exitCodes('bad')).to.deep.equal([0, 1, 1]);
    expect(exitCodes('idle')).to.deep.equal([0, 3, 3]);
  });

  it('exits with 1 when one requirement fails and another is inconclusive', () => {
    const other = promise('one/other', { kind: 'liveness' });
    expect(judged([scenario('s/a', 'idle', [other]), bad], { catalogue: [other, safe] }).exitCode).to.equal(1);
  });

  describe('with an expected failure', () => {
    const expecting = (scenarios?) => ({ expectedFailures: { [safe.id]: { reason: 'BUG-1', scenarios } } });

    it('keeps the verdict and the profile, and leaves the exit code alone', () => {
      expect(upshot([bad], expecting())).to.equal('fail (exit 0): it broke');
      expect(judged([bad], expecting()).profiles[0].result).to.equal('not-conformant');
    });

    it('excuses only the scenarios that it lists', () => {
      expect(judged([good, bad], expecting(['s/bad'])).exitCode).to.equal(0);
      expect(judged([scenario('s/a', 'bad'), bad], expecting(['s/bad'])).exitCode).to.equal(1);
    });

    it('does not excuse an inconclusive verdict', () => {
      expect(judged([idle], expecting()).exitCode).to.equal(3);
    });

    it('points out a pass, which makes no profile conformant', () => {
      const { requirements, profiles } = judged([good], expecting());
      expect(requirements[0]).to.include({ verdict: 'pass', expectedFailure: 'BUG-1', failedAsExpected: false });
      expect(profiles[0].result).to.equal('partial');
    });
  });

  it('gives each suite and role a profile, from its core requirements alone', () => {
    const live = (id, traits = {}) => promise(id, { kind: 'liveness', ...traits });
    const catalogue = [
      live('one/kept'),
      live('one/extra', { level: 'extended' }),
      live('one/absent', { role: 'daemon' }),
      live('two/broken'),
      live('three/doubted'),
    ];
    const [kept, extended, absent, broken, doubted] = catalogue;
    const stories = [
      scenario('s/a', 'good', [kept]),
      scenario('s/b', 'bad', [extended, broken]),
      scenario('s/c', 'idle', [doubted]),
    ];
    const entries = { [absent.id]: { scenarios: [], skipped: 'the target has no daemon role' } };
    const { profiles } = judged(stories, { catalogue, entries });
    expect(profiles.map(({ suite, role, result }) => `${suite}:${role} ${result}`)).to.deep.equal([
      'one:controller conformant',
      'one:daemon partial',
      'two:controller not-conformant',
      'three:controller partial',
    ]);
  });
});
