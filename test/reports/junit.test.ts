import { expect } from 'chai';
import { junitXml } from '../../reports/junit.js';
import { passing, reportOn, saveRun } from './saved-runs.js';

describe('junit_nlc.xml', () => {
  it('repeats why a requirement is inconclusive where Prow shows it', () => {
    const xml = junitXml(reportOn(saveRun([], { planned: [passing()] })));
    expect(xml.match(/<error /g)).to.have.length(1);
    expect(xml).to.match(/<system-err>inconclusive: .*the scenario did not run/);
  });
});
