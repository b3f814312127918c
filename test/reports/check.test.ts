import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { sha256 } from '../../helpers/history/saved-run.js';
import { writeReport } from '../../reports/report.js';
import { newFolder, nlc } from '../support/nlc.js';
import { edit, editJson, failing, passing, reportOn, resultFor, saveRun, textOf, uncordon } from './saved-runs.js';

const history = 'scenarios/drain/a-rollout/history.jsonl';
const brokenHistory = 'scenarios/drain/a-timeout/history.jsonl';

describe('nlc check', () => {
  const bundles = {};

  before(async () => {
    Object.assign(bundles, { passed: saveRun([passing()]), failed: saveRun([failing()]) });
    await Promise.all(Object.values(bundles).map((folder) => nlc(['report', folder])));
  });

  function checkAfter(bundle, change) {
    const folder = newFolder();
    cpSync(bundles[bundle], folder, { recursive: true });
    change(folder);
    return nlc(['check', folder]);
  }

  async function expectRefusal(bundle, change, ...messages) {
    const { exitCode, stdout, stderr } = await checkAfter(bundle, change);
    for (const message of messages) expect(stderr).to.include(message);
    expect(stdout).not.to.include('The reports agree');
    expect(exitCode).to.equal(2);
  }

  it("accepts a bundle as it was written, with the run's exit code, and says what that proves", async () => {
    const passed = await checkAfter('passed', (folder) => rmSync(join(folder, 'allure.html')));
    expect(passed).to.include({ exitCode: 0, stderr: '' });
    expect(passed.stdout).to.include('The reports agree').and.include('not who made them');
    expect(await nlc(['check', bundles.failed])).to.include({ exitCode: 1, stderr: '' });
  });

  it('names a verdict that was edited', () =>
    expectRefusal(
      'failed',
      (folder) => editJson(folder, 'report.json', (report) => (resultFor(report, uncordon).verdict = 'pass')),
      `report.json gives pass for requirements > ${uncordon} > verdict, but the evidence gives fail`,
    ));

  it('names a profile that was edited', () =>
    expectRefusal(
      'passed',
      (folder) => editJson(folder, 'report.json', (report) => (report.profiles[0].result = 'conformant')),
      'gives conformant for profiles > drain:controller > result, but the evidence gives partial',
    ));

  it('names a history whose event was edited, though no verdict changes', () =>
    expectRefusal(
      'passed',
      (folder) => edit(folder, history, (text) => text.replace('"ms":20,', '"ms":21,')),
      `${history} does not match its digest`,
    ));

  it('names the verdict when the digest was edited along with the event', () =>
    expectRefusal(
      'failed',
      (folder) => {
        edit(folder, brokenHistory, (text) => text.replaceAll('"unschedulable":true', '"unschedulable":false'));
        const digest = sha256(textOf(folder, brokenHistory));
        editJson(folder, 'report.json', ({ digests }) => (digests[brokenHistory] = digest));
      },
      `gives fail for requirements > ${uncordon} > verdict, but the evidence gives pass`,
    ));

  it('names an edited plan, log or badge, and a missing history', () =>
    expectRefusal(
      'passed',
      (folder) => {
        editJson(folder, 'run.json', (plan) => (plan.target.identity.version = 'v2'));
        edit(folder, history.replace('history.jsonl', 'controller.log'), () => '');
        edit(folder, 'badge.svg', (svg) => svg.replaceAll('partial', 'conformant'));
        rmSync(join(folder, history));
      },
      'run.json does not match',
      'controller.log does not match',
      'badge.svg does not match',
      `${history} is missing`,
    ));

  it('names a claim of the certificate that was edited along with its digest', () =>
    expectRefusal(
      'passed',
      (folder) => {
        edit(folder, 'conformance.yaml', (yaml) => yaml.replace('result: partial', 'result: conformant'));
        const digest = sha256(textOf(folder, 'conformance.yaml'));
        editJson(folder, 'report.json', ({ reports }) => (reports['conformance.yaml'] = digest));
      },
      'conformance.yaml gives conformant for profiles > drain:controller > result',
    ));

  it('does not vouch for a certificate whose report.json is gone', () =>
    expectRefusal('passed', (folder) => rmSync(join(folder, 'report.json')), 'report.json is missing'));

  it('judges a run that was killed before its reports, and says that it compared nothing', async () => {
    const { exitCode, stderr } = await nlc(['check', saveRun([failing()])]);
    expect(exitCode).to.equal(1);
    expect(stderr).to.include('has no report.json to compare with');
  });

  it('warns of a history that is cut off, and passes nothing from it', async () => {
    const { exitCode, stdout, stderr } = await checkAfter('passed', (folder) =>
      edit(folder, history, (text) => text.slice(0, -9)),
    );
    expect(stderr).to.match(/warning: .*history\.jsonl is cut off in line \d+/);
    expect(stdout).to.include('the history is cut off').and.include('0 pass');
    expect(exitCode).to.equal(3);
  });

  it('passes nothing from a history that is cut off after its end', async () => {
    const { stdout } = await checkAfter('passed', (folder) => edit(folder, history, (text) => `${text}{"seq":`));
    expect(stdout).to.include('0 pass');
  });

  it('keeps the failure that a cut-off history proves', async () => {
    const { exitCode, stdout } = await checkAfter('failed', (folder) =>
      edit(folder, brokenHistory, (text) => text.slice(0, -9)),
    );
    expect(stdout).to.include('a was acknowledged as uncordoned while it was cordoned');
    expect(exitCode).to.equal(1);
  });

  for (const file of ['report.json', 'run.json', history]) {
    it(`refuses a newer ${file} by name`, () =>
      expectRefusal(
        'passed',
        (folder) => edit(folder, file, (text) => text.replace(/"version": ?1,/, '"version":2,')),
        file,
        'has format version 2, and this nlc reads up to 1. Upgrade nlc.',
      ));
  }

  it('refuses a damaged history by its line', () =>
    expectRefusal(
      'passed',
      (folder) => edit(folder, history, (text) => text.replace('{"seq":3,', '{"seq":3,,')),
      `${history}:5 is damaged: it is not JSON`,
    ));

  it('follows no link out of the folder', async () => {
    const outside = join(newFolder(), 'private');
    writeFileSync(outside, 'private');
    await expectRefusal(
      'passed',
      (folder) => symlinkSync(outside, join(folder, history.replace('history.jsonl', 'other.log'))),
      'other.log is not a regular file',
    );
    const folder = saveRun([passing()]);
    symlinkSync(outside, join(folder, 'report.json'));
    writeReport(folder, reportOn(folder));
    expect(readFileSync(outside, 'utf8')).to.equal('private');
  });

  it('is not needed to see an edit: nlc report warns before it writes new digests', async () => {
    const folder = newFolder();
    cpSync(bundles.passed, folder, { recursive: true });
    edit(folder, history, (text) => text.replace('"ms":20,', '"ms":21,'));
    expect((await nlc(['report', folder])).stderr).to.include(`${history} does not match its digest`);
  });
});
