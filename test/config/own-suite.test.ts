import { join } from 'node:path';
import { expect } from 'chai';
import { buildReport } from '../../reports/report.js';
import { catalogueOf } from '../../reports/wording.js';
import { builtInCatalogue, loadCatalogue } from '../../runner/catalogue.js';
import { readRuns } from '../../runner/results/read.js';
import { loadChosen } from '../../runner/choose-target.js';
import { editJson, passing, saveRun } from '../reports/saved-runs.js';
import { folderWith } from '../support/files.js';

const id = 'config/host-matches';
const text = `
const mine = { id: '${id}', level: 'core', role: 'controller', kind: 'safety', promise: 'Mine.', check: () => ({ verdict: 'pass', reason: 'mine' }) };
export default { name: 'config', requirements: [mine], scenarios: [{ id: 'config/mine', title: 'mine', role: 'controller', judges: [mine], run() {} }] };
`;

describe("a user's suite that is named config", () => {
  let catalogue;
  before(async () => (catalogue = await loadCatalogue([join(folderWith({ 'suite.mjs': text }), 'suite.mjs')])));

  function savedWith(plan) {
    const folder = saveRun([passing('config/mine', [id])], plan);
    editJson(folder, 'run.json', (saved) => (saved.requirements = { [id]: saved.requirements[id] }));
    return folder;
  }

  it('takes the place of the built-in one, also for a target that expects that one to fail', () => {
    expect(
      catalogue.requirements.filter((one) => one.id.startsWith('config/')).map(({ promise }) => promise),
    ).to.deep.equal(['Mine.']);
    expect(loadChosen({ target: 'openshift-mco', set: [`daemon=${process.execPath}`] }, catalogue).roles).to.have.keys(
      'daemon',
    );
  });

  for (const [plan, named] of [
    [{ catalogueVersion: undefined }, 'catalogue 1'],
    [{ replacedSuites: ['config'] }, 'catalogue 2 with its own config suite'],
  ])
    it(`judges its stored runs of ${named}, which the built-in one does not`, () => {
      const folder = savedWith(plan);
      const report = buildReport(catalogue.requirements, readRuns(folder, catalogue));
      expect([catalogueOf(report), report.requirements.find((one) => one.id === id).reason]).to.deep.equal([
        named,
        'mine',
      ]);
      expect(() => readRuns(folder, builtInCatalogue)).to.throw("Give the run's --suite FILE again");
    });

  it('does not judge a run of the built-in one', () => {
    expect(() => readRuns(savedWith({}), catalogue)).to.throw('was run with the built-in suite config, not with yours');
  });
});
