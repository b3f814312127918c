import { expect } from 'chai';
import fc from 'fast-check';
import { drainAckTrue } from '../../suites/drain/requirements/drain-ack-true.js';
import { maxUnavailable } from '../../suites/drain/requirements/max-unavailable.js';
import { uncordonAckTrue } from '../../suites/drain/requirements/uncordon-ack-true.js';
import { drain } from '../../suites/drain/suite.js';
import { DrainStory } from '../support/drain-story.js';

const nodes = ['a', 'b', 'c'];
const requirements = drain.requirements.filter(({ role }) => role === 'controller');
const holds = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 2109963, numRuns });
const hasPod = (story, node) => story.history().final.get('Pod', `apps/${node}`) !== undefined;

/** What can happen to a node, in any order, sensible or not. Its one pod has its name. */
const steps = {
  requestDrain: (story, node) => story.request('drain', node),
  requestUncordon: (story, node) => story.request('uncordon', node),
  cordon: (story, node) => story.cordon(node),
  uncordon: (story, node) => story.uncordon(node),
  acknowledge: (story, node) => story.acknowledge(node),
  addPod: (story, node) => hasPod(story, node) || story.addPod(node, node),
  removePod: (story, node) => hasPod(story, node) && story.remove(node),
  deletePod: (story, node) => hasPod(story, node) && story.controller.delete('Pod', `apps/${node}`),
  target: (story, node) => story.target(node),
  targetUnanswered: (story, node) =>
    story.target(node, story.fault('504').hit('timeout-after-commit', 'desiredConfig')),
  roll: (story, node) => story.roll(node),
  read: (story, node) => story.controller.get('Node', node),
  listPods: (story) => story.controller.list('Pod'),
  adminCordon: (story, node) => story.cordon(node, story.admin),
  adminUncordon: (story, node) => story.uncordon(node, story.admin),
  adminTaint: (story, node) => story.admin.update('Node', node, { taints: ['gpu:NoSchedule'] }),
  clearTaints: (story, node) => story.controller.update('Node', node, { taints: [] }),
  reportUpdated: (story) => story.reportUpdated(),
  kill: (story) => story.process('controller', 'stopped'),
  settle: (story) => story.settle(),
  expire: (story) => story.expire(),
};

const scripts = (names, among = nodes) =>
  fc.array(fc.tuple(fc.constantFrom(...names), fc.constantFrom(...among)), { maxLength: 30, size: 'max' });
const anyScript = scripts(Object.keys(steps));

function play(script) {
  const story = new DrainStory(nodes);
  story.changeConfig();
  for (const [step, node] of script) steps[step](story, node);
  return story;
}

const outcomes = (story, events?) => requirements.map((requirement) => story.outcome(requirement, events));

describe('the drain checkers, on random histories', () => {
  it('agree on acknowledgements with a model that follows one node', () => {
    const protocol = ['requestDrain', 'requestUncordon', 'cordon', 'uncordon', 'acknowledge', 'addPod', 'removePod'];
    const seen = new Set();
    holds(300, scripts(protocol, ['a']), (script) => {
      const verdicts = { drain: 'inconclusive', uncordon: 'inconclusive' };
      let [cordoned, pod, asked, answered] = [false, false, '', ''];
      for (const [step] of script) {
        if (step.startsWith('request')) asked = step === 'requestDrain' ? 'drain' : 'uncordon';
        else if (step.endsWith('cordon')) cordoned = step === 'cordon';
        else if (step.endsWith('Pod')) pod = step === 'addPod';
        else if (asked !== answered) {
          answered = asked;
          const truthful = asked === 'drain' ? cordoned && !pod : !cordoned;
          if (verdicts[asked] !== 'fail') verdicts[asked] = truthful ? 'pass' : 'fail';
        }
      }
      const story = play(script);
      expect(story.finding(drainAckTrue).verdict).to.equal(verdicts.drain);
      expect(story.finding(uncordonAckTrue).verdict).to.equal(verdicts.uncordon);
      seen.add(`drain ${verdicts.drain}`).add(`uncordon ${verdicts.uncordon}`);
    });
    expect(seen.size, 'each verdict of both came up').to.equal(6);
  });

  it('agree on maxUnavailable with a model that counts the nodes under way', () => {
    const pool = [...'abcdef'];
    const budgets = fc.constantFrom([undefined, 1], [2, 2], [4, 4], ['10%', 1], ['49%', 2], ['50%', 3], ['100%', 6]);
    const seen = new Set();
    holds(300, budgets, scripts(['target', 'finish'], pool), ([setting, allowed], script) => {
      const story = new DrainStory(pool, { maxUnavailable: setting });
      story.changeConfig();
      const [taken, underWay] = [new Set(), new Set()];
      let most = 0;
      for (const [step, node] of script) {
        if (step === 'finish' && underWay.delete(node)) story.finish(node);
        if (step !== 'target' || taken.has(node)) continue;
        story.target(node);
        taken.add(node);
        most = Math.max(most, underWay.add(node).size);
      }
      const verdict = most > allowed ? 'fail' : most > 0 ? 'pass' : 'inconclusive';
      expect(story.finding(maxUnavailable).verdict).to.equal(verdict);
      seen.add(verdict);
    });
    expect(seen.size, 'each verdict came up').to.equal(3);
  });

  it('never throw', () => {
    holds(200, anyScript, (script) => {
      expect(outcomes(play(script)).join('\n')).not.to.include('the checker broke');
    });
  });

  it('give the same verdicts whenever the watches deliver, and whatever the clock says', () => {
    holds(200, anyScript, fc.infiniteStream(fc.nat()), (script, numbers) => {
      const story = play(script);
      const draw = () => numbers.next().value;
      const events = story.ended();
      const arrived = events.filter(({ type }) => type !== 'object');
      for (const change of events.filter(({ type }) => type === 'object'))
        arrived.splice(draw() % (arrived.length - 1), 0, change);
      const restamped = arrived.map((event, seq) => ({ ...event, seq, ms: draw() }));
      expect(outcomes(story, restamped)).to.deep.equal(outcomes(story));
    });
  });

  it('pass no history that is cut off, and fail one only if the whole fails too', () => {
    let failures = 0;
    holds(60, anyScript, (script) => {
      const story = play(script);
      const events = story.ended();
      for (const requirement of requirements) {
        const whole = story.finding(requirement).verdict;
        for (let length = 0; length < events.length; length++) {
          const { verdict } = story.finding(requirement, events.slice(0, length));
          expect(verdict).to.be.oneOf(whole === 'fail' ? ['fail', 'inconclusive'] : ['inconclusive']);
          if (verdict === 'fail') failures += 1;
        }
      }
    });
    expect(failures, 'some cut-off history proved a failure').to.be.above(0);
  });
});
