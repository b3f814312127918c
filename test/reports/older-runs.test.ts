import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { packageRoot } from '../../helpers/system/package.js';
import { buildReport, writeReport } from '../../reports/report.js';
import { verify } from '../../reports/verify.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { drain, editJson, passing, resultFor, runsIn, saveRun, smallCatalogue, uncordon } from './saved-runs.js';

describe('a saved run of format version 1', () => {
  const fixture = join(packageRoot, 'test/fixtures/saved-run-v1');

  it('is still read, and agrees with its reports', async () => {
    const { exitCode, stdout, stderr } = await nlc(['check', fixture]);
    expect({ exitCode, stderr }).to.deep.equal({ exitCode: 1, stderr: '' });
    expect(stdout).to.include('The reports agree');
  });

  it('gets the same verdicts in new reports', async () => {
    const folder = newFolder();
    cpSync(fixture, folder, { recursive: true });
    expect((await nlc(['report', folder])).stderr).to.equal('');
    const judged = readReport(folder).requirements.filter(({ verdict }) => verdict !== 'skipped');
    expect(Object.fromEntries(judged.map(({ id, verdict }) => [id, verdict]))).to.deep.equal({
      'drain/recordons': 'pass',
      'drain/keeps-foreign-taints': 'fail',
    });
  });
});

describe('a run that is older than a requirement', () => {
  const older = smallCatalogue.filter(({ id }) => id === uncordon);

  function differences(catalogueOfReport, plan = {}) {
    const folder = saveRun([passing()], plan);
    editJson(folder, 'run.json', ({ requirements }) => delete requirements[drain]);
    const runs = runsIn(folder);
    const now = buildReport(smallCatalogue, runs);
    expect(resultFor(now, drain).reason).to.equal('the run is older than this requirement');
    writeReport(folder, buildReport(catalogueOfReport, runs));
    return verify(folder, smallCatalogue, runs, now).differences;
  }

  it('agrees with a report from before it, and with one from after', () => {
    expect(differences(older, { cluster: 'existing' })).to.deep.equal([]);
    expect(differences(smallCatalogue)).to.deep.equal([]);
  });

  it('is no longer vouched for as conformant', () => {
    expect(differences(older)).to.deep.equal([
      'drain:controller is called conformant, but the run lacks core requirements of this version of nlc',
    ]);
  });
});
