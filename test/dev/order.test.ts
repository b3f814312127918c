import { expect } from 'chai';
import { localNeeds } from '../../clusters/local/provider.js';
import { builtInCatalogue as catalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { runDefaults } from '../../runner/options.js';
import { planInLab, scenariosToRun } from '../../runner/plan.js';
import { longestScenarios } from '../../suites/longest.js';

describe('the order of the scenarios', () => {
  const orderFor = (changes) => {
    const target = { ...chooseTarget(runDefaults, catalogue), ...changes };
    return scenariosToRun(catalogue, planInLab(catalogue, runDefaults, target, localNeeds)).map(({ id }) => id);
  };

  it('begins with the longest', () => {
    expect(orderFor({}).slice(0, longestScenarios.length)).to.deep.equal(longestScenarios);
  });

  it('puts one that is expected to fail before them', () => {
    const expectedFailures = { 'config/target-exists': { reason: 'a bug' } };
    expect(orderFor({ expectedFailures }).slice(0, 2)).to.deep.equal([
      'config/a-pools-target-is-deleted',
      longestScenarios[0],
    ]);
  });
});
