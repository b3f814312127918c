import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { localNeeds } from '../../clusters/local/provider.js';
import { plannedScenarios } from '../../helpers/history/saved-run.js';
import { changesBetween } from '../../reports/compare.js';
import { assertMergeable } from '../../reports/merge.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { planInLab } from '../../runner/plan.js';
import { newFolder, nlc, readReport } from '../support/nlc.js';
import { drain, failing, passing, reportOn, resultFor, runsIn, saveRun, saveShards, uncordon } from './saved-runs.js';

const one = () => passing('drain/one', [uncordon, drain]);
const two = () => passing('drain/two', [uncordon]);
const merging =
  (...folders) =>
  () =>
    assertMergeable(runsIn(...folders));

describe('--shard', () => {
  const options = { target: 'reference', cluster: 'local', level: 'core', nodes: 50 };

  it('deals each scenario to exactly one shard, evenly', () => {
    const target = chooseTarget(options, builtInCatalogue);
    const planned = (shard?) =>
      plannedScenarios(planInLab(builtInCatalogue, { ...options, shard }, target, localNeeds));
    const parts = [1, 2, 3].map((index) => planned({ index, count: 3 }));
    expect(parts.flat()).to.have.members(planned());
    expect(parts[0].length - parts[2].length).to.be.within(0, 1);
  });

  it('passes nothing that needs another shard, and doubts nothing for that', () => {
    const report = reportOn(saveShards([one(), two()])[0]);
    expect(resultFor(report, uncordon)).to.include({
      verdict: 'skipped',
      reason: 'it needs scenarios of another shard',
    });
    expect(resultFor(report, drain).verdict).to.equal('pass');
    expect(report.exitCode).to.equal(0);
  });

  it('fails what its own scenarios break', () => {
    expect(reportOn(saveShards([failing(), two()])[0]).exitCode).to.equal(1);
  });

  it('doubts a scenario of its own that left no history', () => {
    const [first] = saveShards([one(), two()]);
    rmSync(join(first, 'scenarios'), { recursive: true });
    expect(reportOn(first).exitCode).to.equal(3);
  });

  it('writes a report even when no scenario is left for it', async () => {
    const out = newFolder();
    const { exitCode, all } = await nlc(['run', '--only', uncordon, '--shard', '200/200', '--out', out]);
    expect(exitCode, all).to.equal(0);
    expect(resultFor(readReport(out), uncordon).verdict).to.equal('skipped');
  });

  for (const shard of ['0/2', '3/2']) {
    it(`refuses ${shard}`, async () => {
      const { exitCode, stderr } = await nlc(['run', '--shard', shard]);
      expect(exitCode).to.equal(2);
      expect(stderr).to.include('Give I/N, such as 2/4');
    });
  }
});

describe('merged runs', () => {
  it('are conformant once all shards are there', () => {
    const report = reportOn(...saveShards([one(), two()]));
    expect(resultFor(report, uncordon)).to.include({ verdict: 'pass', reason: 'held in 2 scenarios' });
    expect(report.profiles[0].result).to.equal('conformant');
  });

  it('name the clusters of each verdict, and keep a live failure', () => {
    const lab = saveRun([one()]);
    const passed = reportOn(lab, saveRun([two()], { cluster: 'existing' }));
    expect(resultFor(passed, uncordon).clusters).to.deep.equal(['local v1.34.0', 'existing v1.34.0']);
    expect(passed.profiles[0].result).to.equal('conformant');
    const failed = reportOn(lab, saveRun([failing()], { cluster: 'existing' }));
    expect(resultFor(failed, uncordon)).to.deep.include({ verdict: 'fail', clusters: ['existing v1.34.0'] });
  });

  it('fail a requirement in the history of a run that did not select it', () => {
    const other = saveRun([failing('drain/a-timeout', 'a', [drain])]);
    expect(resultFor(reportOn(other), uncordon).verdict).to.equal('skipped');
    expect(resultFor(reportOn(saveRun([two()]), other), uncordon).verdict).to.equal('fail');
  });

  it('do not let a second try hide a failure', () => {
    expect(reportOn(saveRun([failing('drain/one')]), saveRun([one()])).exitCode).to.equal(1);
  });

  const refusals = {
    'the digests of controller differ': { target: { digests: { controller: '2'.repeat(64) } } },
    'the digests of controller:main.js differ': {
      target: { digests: { controller: '1'.repeat(64), 'controller:main.js': '3' } },
    },
    'the targets are mine and yours': { target: { name: 'yours' } },
    'identity.version is abc123 and def456': { cluster: 'existing', target: { identity: { version: 'def456' } } },
    'identity.defect is not set and slip': { target: { identity: { version: 'abc123', defect: 'slip' } } },
    'were made by nlc 0.1.0 and 0.2.0': { suiteVersion: '0.2.0' },
  };
  for (const [message, other] of Object.entries(refusals)) {
    it(`are refused: ${message}`, () => {
      expect(merging(saveRun([one()]), saveRun([two()], other))).to.throw(message);
    });
  }

  it('take a live run only when both name their commit', () => {
    const live = (identity) =>
      saveRun([two()], { cluster: 'existing', target: { name: 'live', identity, digests: {} } });
    expect(merging(saveRun([one()]), live({ version: 'abc123' }))).not.to.throw();
    expect(merging(saveRun([one()], { target: { identity: {} } }), live({}))).to.throw('names the source commit');
  });

  it('are refused when a run is named twice, or shards differ in their selection', () => {
    const [first] = saveShards([one(), two()]);
    expect(merging(first, first)).to.throw('hold the same run');
    expect(merging(first, saveShards([passing('drain/other'), two()])[1])).to.throw('Shard 2/2 is missing');
  });
});

describe('nlc report', () => {
  it('merges shards into a folder that can be checked without them', async () => {
    const shards = saveShards([one(), failing()]);
    const out = newFolder();
    const merged = await nlc(['report', ...shards, '--out', out]);
    expect(merged.exitCode, merged.all).to.equal(1);
    expect(merged.stderr).to.equal('');
    expect(readdirSync(out)).to.have.members(
      'merged-runs report.json report.html conformance.yaml badge.svg junit_nlc.xml summary.md allure.html'.split(' '),
    );
    for (const shard of shards) rmSync(shard, { recursive: true });
    expect((await nlc(['check', out])).stdout).to.include('The reports agree with the 6 files of evidence');
  });

  it('names a missing shard, and writes nothing', async () => {
    const [first, , third] = saveShards([one(), two(), failing()]);
    const out = join(newFolder(), 'out');
    const { exitCode, stderr } = await nlc(['report', first, third, '--out', out]);
    expect(exitCode).to.equal(2);
    expect(stderr).to.include(`Shard 2/3 is missing beside ${first}, ${third}`);
    expect(existsSync(out)).to.equal(false);
  });

  it('does not write over a run that it reads', async () => {
    const shards = saveShards([one(), two()]);
    const { exitCode, stderr } = await nlc(['report', ...shards, '--out', shards[1]]);
    expect(exitCode).to.equal(2);
    expect(stderr).to.include('which is being read');
    expect(runsIn(shards[1])[0].histories.size).to.equal(1);
  });

  it('lists what changed since an earlier run', async () => {
    const earlier = saveRun([two()], { target: { digests: { controller: '2'.repeat(64) } } });
    const { stdout } = await nlc(['report', saveRun([failing()]), '--against', earlier]);
    expect(stdout.slice(stdout.indexOf('Changes since')).split('\n')).to.deep.equal([
      `Changes since ${earlier}:`,
      '  digest of controller  222222222222 → 111111111111',
      '  drain:controller  partial → not-conformant',
      `  ${uncordon}  pass → fail: a was acknowledged as uncordoned while it was cordoned`,
    ]);
    expect(changesBetween(reportOn(saveRun([two()])), reportOn(saveRun([two()])))).to.deep.equal([]);
  });
});
