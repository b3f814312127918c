import { expect } from 'chai';
import { History } from '../../helpers/history/history.js';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { buildReport } from '../../reports/report.js';
import { coverageNotice } from '../../reports/wording.js';
import { likenessOf } from '../../runner/explore/failure-groups.js';
import { drainAckTrue } from '../../suites/drain/requirements/drain-ack-true.js';
import { editJson, passing, runsIn, saveRun, smallCatalogue, drain } from '../reports/saved-runs.js';
import { DrainStory } from '../support/drain-story.js';

describe('wording', () => {
  const worded = [
    { type: 'fault', id: 0, phase: 'armed', description: 'watch nodes: held', optional: true },
    { type: 'host', node: 'a', what: 'command', detail: 'D-Bus ListUnits' },
    { type: 'expiry', rv: 1, goal: 'a', state: 'b', waitedMs: 1, held: ['the machine is too busy (1 s)'] },
    { type: 'sync', rv: 1 },
  ].map((event, seq) => ({ ...event, seq, ms: 0 }));

  function marksIn(header) {
    const [fault, host, expiry] = new History({ ...new DrainStory().header, ...header }, worded).events;
    return [fault.onWatch, host.dbus, expiry.busy];
  }

  it('says nothing in a history that has fields for it', () => {
    expect(marksIn({ marked: true })).to.deep.equal([undefined, undefined, undefined]);
  });

  it('is turned into those fields in an older history', () => {
    expect(marksIn({ marked: undefined })).to.deep.equal([true, true, 'the machine is too busy (1 s)']);
  });

  for (const [age, entry] of Object.entries({
    new: { skipped: 'any words', needsLab: true },
    older: { skipped: 'it needs a lab run' },
  })) {
    it(`does not decide what needs a lab run in a ${age} plan`, () => {
      const folder = saveRun([passing()], { cluster: 'existing' });
      editJson(folder, 'run.json', (plan) => Object.assign(plan.requirements[drain], entry));
      expect(coverageNotice(buildReport(smallCatalogue, runsIn(folder)))).to.include(`These need a lab run: ${drain}.`);
    });
  }

  it('does not decide which failures are alike', () => {
    function likeness(node, { cordoned }) {
      const story = new DrainStory([node]);
      if (cordoned) story.addPod(node, `on-${node}`);
      story.request('drain', node);
      if (cordoned) story.cordon(node);
      story.acknowledge(node);
      const failure = findingIn(new History(story.header, story.ended()), drainAckTrue);
      expect(failure.verdict).to.equal('fail');
      return likenessOf({ ...failure, reason: 'reworded' });
    }
    expect(likeness('alpha', { cordoned: false })).to.equal(likeness('beta', { cordoned: false }));
    expect(likeness('alpha', { cordoned: true })).to.equal(likeness('beta', { cordoned: true }));
    expect(likeness('alpha', { cordoned: true })).not.to.equal(likeness('alpha', { cordoned: false }));
  });
});
