import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { parse } from 'yaml';
import { sha256 } from '../../helpers/history/saved-run.js';
import { badgeSvg } from '../../reports/badge.js';
import { certificateYaml } from '../../reports/certificate.js';
import { changesBetween } from '../../reports/compare.js';
import { buildReport } from '../../reports/report.js';
import { summary } from '../../reports/terminal/summary.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { programDigests } from '../../runner/program-digests.js';
import { newFolder } from '../support/nlc.js';
import {
  drain,
  editJson,
  failing,
  passing,
  runsIn,
  saveRun,
  saveShards,
  smallCatalogue,
  uncordon,
} from './saved-runs.js';

// A second profile, whose role the target lacks.
const catalogue = [...smallCatalogue, builtInCatalogue.requirements.find(({ id }) => id === 'drain/one-reboot')];
const reportOn = (...folders) => buildReport(catalogue, runsIn(...folders));
const badgeOf = (report) => /aria-label="[^:]*: ([^"]*)"/.exec(badgeSvg(report))[1];
const both = () => passing('drain/a-rollout', [uncordon, drain]);
const claims = ['drain:controller'];

describe('a claimed profile', () => {
  it('alone counts in the badge', () => {
    expect(badgeOf(reportOn(saveRun([both()])))).to.equal('1 of 2 profiles conformant');
    const report = reportOn(saveRun([both()], { claims }));
    expect([report.exitCode, badgeOf(report)]).to.deep.equal([0, 'conformant (drain:controller)']);
  });

  it('keeps the exit code from 0 when part of it did not run, and says why', () => {
    const report = reportOn(saveRun([passing()], { claims }));
    expect(report.exitCode).to.equal(3);
    expect(summary(report)).to.include(
      `claims drain:controller, and this run does not show it (${drain}: skipped, not selected)`,
    );
  });

  it('is not met by some of its scenarios, until another run plays the rest', () => {
    const [one, other] = [
      ['a-rollout', 'another'],
      ['another', 'a-rollout'],
    ].map(([played, left]) => {
      const folder = saveRun([passing(`drain/${played}`, [uncordon, drain])], { claims });
      editJson(folder, 'run.json', (plan) => (plan.requirements[drain].leftOut = [`drain/${left}`]));
      return folder;
    });
    expect([reportOn(one).exitCode, reportOn(one, other).exitCode]).to.deep.equal([3, 0]);
    expect(parse(certificateYaml(reportOn(one))).profiles[0].core).to.deep.include({
      result: 'partial',
      passedInPart: [drain],
    });
  });

  it('is not met under a debugger, nor by a failure that is expected', () => {
    expect(reportOn(saveRun([both()], { claims, settings: { noDeadlines: true } })).exitCode).to.equal(3);
    const target = { expectedFailures: { [uncordon]: { reason: 'BUG-1' } } };
    expect(reportOn(saveRun([both(), failing()], { claims, target })).exitCode).to.equal(1);
  });

  it('is left to the merged report by a lone shard', () => {
    const shards = saveShards([passing(), passing('drain/another', [drain])], { claims });
    expect([reportOn(shards[0]).exitCode, reportOn(...shards).profiles[0].result]).to.deep.equal([0, 'conformant']);
  });
});

describe('a certificate', () => {
  it('names the claims, the settings, fake hosts and absent roles', () => {
    const settings = { set: ['flags=--a=b', 'token=...'] };
    const certificate = parse(certificateYaml(reportOn(saveRun([both()], { claims, settings }))));
    expect(certificate.claims).to.deep.equal(claims);
    expect(certificate.runs[0].settings).to.deep.equal({ level: 'core', set: { flags: '--a=b', token: '...' } });
    expect(certificate.profiles[0]).to.include({ result: 'conformant', claimed: true, hosts: 'fake' });
    expect(certificate.profiles[1]).to.include({ result: 'partial', claimed: false, roleAbsent: true });
  });

  it('names a dialect wherever it names a profile', () => {
    const report = reportOn(saveRun([both()], { target: { dialect: 'sriov' } }));
    expect(parse(certificateYaml(report)).profiles[0].dialect).to.equal('sriov');
    for (const text of [summary(report), badgeSvg(report)]) expect(text).to.include('dialect sriov');
  });

  it('digests a further folder as sha256sum lists it, without what Python leaves there', () => {
    const folder = newFolder();
    for (const name of ['lib', '__pycache__']) mkdirSync(join(folder, name));
    for (const name of ['main.py', 'lib/a.py', '__pycache__/main.pyc']) writeFileSync(join(folder, name), name);
    expect(programDigests({ roles: {}, secrets: [], furtherFiles: { src: folder } })).to.deep.equal({
      'file:src': sha256(`${sha256('lib/a.py')}  lib/a.py\n${sha256('main.py')}  main.py\n`),
    });
  });
});

describe('a comparison with a wider run', () => {
  it('gives the regression, and one line for what was not selected', () => {
    expect(changesBetween(reportOn(saveRun([both()])), reportOn(saveRun([failing()])))).to.deep.equal([
      'drain:controller  conformant → not-conformant',
      `${uncordon}  pass → fail: a was acknowledged as uncordoned while it was cordoned`,
      'not compared  1 requirement, not selected in the later run',
    ]);
  });
});
