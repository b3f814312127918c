import { expect } from 'chai';
import { History } from '../../helpers/history/history.js';
import { findingIn } from '../../helpers/verdicts/finding.js';
import { allOf, builtInRequirement, forEvery, pass } from '../../index.js';
import { guarded } from '../../suites/guards.js';
import { passing, uncordon } from '../reports/saved-runs.js';

function findingOf(check) {
  const story = passing();
  return findingIn(new History(story.header, story.ended()), guarded({ ...builtInRequirement(uncordon), check }));
}

describe("a user's checker", () => {
  it('passes with an outcome', () => {
    expect(findingOf(() => allOf(forEvery('node', [1], () => undefined))).verdict).to.equal('pass');
  });

  for (const [slip, check, reason] of [
    ['returns a boolean', () => false, 'check gave false, and not pass(REASON), fail(REASON) or inconclusive(REASON)'],
    ['returns a promise', () => Promise.reject(new Error('late')), 'check gave a promise'],
    ['makes a verdict up', () => ({ verdict: 'failed', reason: 'a' }), "check gave { verdict: 'failed'"],
    ['gives forEvery a boolean', () => forEvery('node', [1], () => false), "forEvery's function gave false"],
    ['gives allOf a boolean', () => allOf(pass('a'), false), 'an argument of allOf gave false'],
    ['reorders what others read', (history) => history.changesOf('Node', 'a').reverse() && pass('a'), 'read only'],
  ]) {
    it(`is inconclusive if it ${slip}`, () => {
      expect(findingOf(check).verdict).to.equal('inconclusive');
      expect(findingOf(check).reason).to.include(reason);
    });
  }
});
