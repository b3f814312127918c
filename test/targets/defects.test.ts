import { expect } from 'chai';
import { builtInCatalogue, judging } from '../../runner/catalogue.js';
import { defectsOf } from '../../targets/target.js';

describe("the reference's defects", () => {
  it('break every requirement, so that the self-test shows that each can fail', () => {
    const caught = new Set(Object.values(defectsOf('reference')).map(({ caughtBy }) => caughtBy));
    expect([...caught]).to.have.members(builtInCatalogue.requirements.map(({ id }) => id));
  });

  it('are said to show only in scenarios of their own requirement', () => {
    const all = Object.values({ ...defectsOf('reference'), ...defectsOf('reference-dialect') });
    for (const { caughtBy, shownIn } of all.filter((defect) => defect.shownIn))
      expect(judging(builtInCatalogue.scenarios, caughtBy).map(({ id }) => id)).to.include(shownIn);
  });
});
