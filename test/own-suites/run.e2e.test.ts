import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { documentedSuite } from '../package/documented-suite.js';
import { folderWith } from '../support/files.js';
import { nlc, readReport } from '../support/nlc.js';

const second = `
import { writeFileSync } from 'node:fs';
import { fail, requirement, scenario } from 'node-lifecycle-conformance';
writeFileSync('was-run', '');
const broken = requirement({
  id: 'other/broken', level: 'core', role: 'controller', kind: 'liveness', promise: 'It <b>fails</b>.',
  check: (history) => fail('it never holds', history.changesOf('Node')[0].event),
});
const joins = scenario('a node joins', { judges: [broken], run: ({ workers }) => workers.addNode() });
export default { name: 'other', requirements: [broken], scenarios: [joins] };`;

// One run also shows that a target file works as Windows saves it, under a path with spaces and accents.
const target = { version: 1, name: 'café', extends: 'reference', identity: { version: '4.10' } };
const targetPath = 'mes opérateurs/ma cible.json';

describe('a run with two suites of a project that has not installed nlc', () => {
  const suites = ['--suite', 'mes opérateurs/acme.mjs', '--suite', 'other.mjs'];
  let cwd, run;

  before(async () => {
    cwd = folderWith({
      'mes opérateurs/acme.mjs': documentedSuite,
      'other.mjs': second,
      [targetPath]: `\uFEFF${JSON.stringify(target, null, 2).replaceAll('\n', '\r\n')}`,
    });
    const args = ['--target', targetPath, ...suites, '--only', 'acme,other', '--jobs', '1', '--out', 'out'];
    run = await nlc(['run', ...args], { cwd });
  });

  it('judges both, and tells how to see the failure again', () => {
    expect(run.exitCode, run.all).to.equal(1);
    const report = readReport(join(cwd, 'out'));
    expect(report.target).to.deep.include({ name: 'café' });
    expect(report.profiles.slice(-2)).to.deep.equal([
      { suite: 'acme', role: 'controller', result: 'conformant' },
      { suite: 'other', role: 'controller', result: 'not-conformant' },
    ]);
    expect(run.stdout).to.include("--suite 'mes opérateurs/acme.mjs' --suite other.mjs --seed");
  });

  it('is checked with the suites, in any order', async () => {
    const { exitCode, all } = await nlc(['check', 'out', ...suites.slice(2), ...suites.slice(0, 2)], { cwd });
    expect(all).to.include('The reports agree');
    expect(exitCode).to.equal(1);
  });

  for (const command of ['check', 'report']) {
    it(`is refused by nlc ${command} without one, which is not run`, async () => {
      rmSync(join(cwd, 'was-run'), { force: true });
      const { exitCode, stderr } = await nlc([command, 'out', ...suites.slice(0, 2)], { cwd });
      expect(stderr).to.equal(
        "nlc: out has requirements that nlc does not know: other/broken. Give the run's --suite FILE again, or upgrade nlc if it had none.",
      );
      expect([exitCode, existsSync(join(cwd, 'was-run'))]).to.deep.equal([2, false]);
    });
  }
});
