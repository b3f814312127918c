import { expect } from 'chai';
import { badgeSvg } from '../../reports/badge.js';
import { certificateYaml } from '../../reports/certificate.js';
import { junitXml } from '../../reports/junit.js';
import { markdownSummary } from '../../reports/markdown.js';
import { buildMatrix, matrixMarkdown } from '../../reports/matrix.js';
import { summary } from '../../reports/terminal/summary.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { chooseTarget } from '../../runner/choose-target.js';
import { atClockRate } from '../../targets/clock-rate.js';
import { drain, failing, passing, reportOn, resultFor, saveRun, uncordon } from '../reports/saved-runs.js';

const settings = { clockRate: 10 };
const withHeader = (story, fields) => (Object.assign(story.header, fields), story);
const both = () => passing('drain/a-rollout', [uncordon, drain]);

describe('a run at a faster clock', () => {
  it('makes no profile conformant, alone or beside a part of a run in real time', () => {
    const fast = saveRun([withHeader(both(), settings)], { settings });
    const resultOf = (...folders) => reportOn(...folders).profiles[0].result;
    expect(reportOn(fast).exitCode).to.equal(0);
    expect([resultOf(fast), resultOf(fast, saveRun([passing()])), resultOf(fast, saveRun([both()]))]).to.deep.equal([
      'partial',
      'partial',
      'conformant',
    ]);
  });

  it('says so in every report', () => {
    const report = reportOn(saveRun([withHeader(both(), settings)], { settings }));
    const matrix = (one) => matrixMarkdown(buildMatrix([one], ['a']));
    for (const write of [summary, markdownSummary, junitXml, certificateYaml, badgeSvg, matrix]) {
      expect(write(report), write.name).to.include('clock rate 10');
      expect(write(reportOn(saveRun([both()]))), write.name).to.not.include('clock');
    }
  });

  it('leaves a failure inconclusive, with its evidence', () => {
    const report = reportOn(saveRun([withHeader(failing(), settings)], { settings }));
    const { verdict, reason, findings } = resultFor(report, uncordon);
    expect([report.exitCode, verdict]).to.deep.equal([3, 'inconclusive']);
    expect(reason).to.match(/while it was cordoned at clock rate 10, but no replay at rate 1 has shown it again$/);
    expect(findings[0].evidence).to.have.length.above(0);
  });

  it('fails what the replay repeats, and doubts what it does not', () => {
    const failedFaster = { clockRate: 10, reasons: { [uncordon]: 'one', [drain]: 'another' } };
    const replay = withHeader(failing('drain/a-timeout', 'a', [uncordon, drain]), { failedFaster });
    const report = reportOn(saveRun([replay], { settings }));
    expect(resultFor(report, uncordon).verdict).to.equal('fail');
    expect(resultFor(report, drain)).to.include({
      verdict: 'inconclusive',
      reason: 'drain/a-timeout: another at clock rate 10, but no replay at rate 1 has shown it again',
    });
  });

  it('shortens the delays in the timing, and keeps the time for the work', () => {
    const timingOf = (target, set = []) => {
      const { timing } = atClockRate(chooseTarget({ target, set }, builtInCatalogue), 10).roles.controller;
      return [timing.settleMs, timing.progressMs];
    };
    expect(timingOf('sriov-network-operator', ['controller=/bin/sh'])).to.deep.equal([1050, 6500]);
    expect(timingOf('reference')).to.deep.equal([500, 5000]);
  });
});
