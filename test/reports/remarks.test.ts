import { expect } from 'chai';
import { remarkOn } from '../../reports/wording.js';

describe('an expected failure that passes', () => {
  const remarkAfter = (finding) => remarkOn({ verdict: 'pass', expectedFailure: 'a bug', findings: [finding] });

  it('is to be struck off after its scenarios', () => {
    expect(remarkAfter({})).to.include('remove it');
  });

  it('stays after one schedule', () => {
    expect(remarkAfter({ schedule: 'schedule.yaml' })).to.equal(undefined);
  });
});
