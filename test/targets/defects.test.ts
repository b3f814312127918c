import { expect } from 'chai';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { defectsOf } from '../../targets/target.js';

describe("the reference's defects", () => {
  it('break every requirement, so that the self-test shows that each can fail', () => {
    const caught = new Set(Object.values(defectsOf('reference')).map(({ caughtBy }) => caughtBy));
    expect([...caught]).to.have.members(builtInCatalogue.requirements.map(({ id }) => id));
  });
});
