import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { packageRoot } from '../../helpers/system/package.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';

const verdictsIn = ({ requirements }) =>
  requirements.map(({ id, verdict, findings }) => [
    id,
    verdict,
    findings.map((one) => `${one.scenario} ${one.verdict}`),
  ]);

describe('a whole run that release d2c9637 saved', () => {
  const folder = newFolder();
  before(() => execa('tar', ['-xzf', join(packageRoot, 'test/fixtures/whole-run-d2c9637.tar.gz'), '-C', folder]));

  it('verifies with its certificate, and its seven profiles are conformant', async () => {
    const { exitCode, all } = await nlc(['check', folder]);
    expect(exitCode, all).to.equal(0);
    expect(all).to.include('The reports agree');
    expect(all.match(/ is conformant$/gm)).to.have.length(7);
  });

  it('gets the verdicts that it had, in every scenario', async () => {
    const out = join(newFolder(), 'out');
    expect((await nlc(['report', folder, '--out', out])).exitCode).to.equal(0);
    expect(verdictsIn(readReport(out)))
      .to.have.length(41)
      .and.deep.equal(verdictsIn(readReport(folder)));
  });
});
