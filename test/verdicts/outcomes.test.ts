import { expect } from 'chai';
import { allOf, doubtful, fail, inconclusive, pass } from '../../helpers/verdicts/requirement.js';

describe('several outcomes as one', () => {
  const worstFirst = [
    fail('broken'),
    doubtful('looks broken', 'a person may have done it'),
    inconclusive('open'),
    pass('held'),
  ];

  it('are the worst of them, in either order', () => {
    for (const [index, worst] of worstFirst.entries()) {
      expect(allOf(...worstFirst.slice(index))).to.equal(worst);
      expect(allOf(...worstFirst.slice(index).reverse())).to.equal(worst);
    }
  });
});
