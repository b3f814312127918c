import { expect } from 'chai';
import { parse } from 'yaml';
import { badgeSvg } from '../../reports/badge.js';
import { certificateYaml } from '../../reports/certificate.js';
import { markdownSummary } from '../../reports/markdown.js';
import { pageHtml } from '../../reports/page/page.js';
import { summary } from '../../reports/terminal/summary.js';
import { drain, editJson, failing, passing, reportOn, runsIn, saveRun, saveShards, uncordon } from './saved-runs.js';

const both = () => passing('drain/a-rollout', [uncordon, drain]);
const expected = { target: { expectedFailures: { [uncordon]: { reason: 'BUG-1' } } } };

/** What each report calls the profile. */
function claims(folder) {
  const report = reportOn(folder);
  const [{ result, core }] = parse(certificateYaml(report)).profiles;
  return {
    core,
    results: [
      report.profiles[0].result,
      result,
      /aria-label="[^:]*: ([^"]*)"/.exec(badgeSvg(report))[1].replace(' ', '-'),
      /`drain:controller` \| \*\*(.*?)\*\*/.exec(markdownSummary(report))[1],
      /drain:controller<\/strong> <span[^>]*>(.*?)</.exec(pageHtml(report, runsIn(folder)))[1],
      /drain:controller is \S*?((?:not-)?conformant|partial)/.exec(summary(report))[1],
    ],
  };
}

function expectEverywhere(folder, result, coreResult) {
  const { results, core } = claims(folder);
  expect(results).to.deep.equal(Array(6).fill(result));
  expect(core.result).to.equal(coreResult);
  return core;
}

describe('a profile, in every report,', () => {
  it('is conformant when all its core requirements pass', () => {
    expectEverywhere(saveRun([both()]), 'conformant', 'success');
  });

  it('is partial when one was filtered out', () => {
    const core = expectEverywhere(saveRun([passing()]), 'partial', 'partial');
    expect(core.skippedTests).to.deep.equal([{ id: drain, reason: 'not selected' }]);
  });

  it('is partial when one was skipped, even though its scenario ran', () => {
    const folder = saveRun([both()]);
    editJson(folder, 'run.json', (plan) => (plan.requirements[drain].skipped = 'the cluster lacks api-faults'));
    expectEverywhere(folder, 'partial', 'partial');
  });

  it('is partial when one was left out of the plan', () => {
    const folder = saveRun([both()]);
    editJson(folder, 'run.json', (plan) => delete plan.requirements[drain]);
    expectEverywhere(folder, 'partial', 'partial');
  });

  it('is partial when one passes that was expected to fail', () => {
    const core = expectEverywhere(saveRun([both()], expected), 'partial', 'partial');
    expect(core.expectedFailures).to.deep.equal([{ id: uncordon, reason: 'BUG-1' }]);
  });

  it('is not conformant when one fails as expected', () => {
    const folder = saveRun([both(), failing()], expected);
    expect(expectEverywhere(folder, 'not-conformant', 'failure').failedTests).to.deep.equal([uncordon]);
    expect(reportOn(folder).exitCode).to.equal(0);
  });

  it('is partial when a history is missing', () => {
    const folder = saveRun([both()], { planned: [both(), passing('drain/lost')] });
    expect(expectEverywhere(folder, 'partial', 'partial').inconclusiveTests).to.deep.equal([uncordon]);
  });

  it('is partial on a live cluster alone', () => {
    const core = expectEverywhere(saveRun([both()], { cluster: 'existing' }), 'partial', 'partial');
    expect(core.passedLiveOnly).to.have.members([uncordon, drain]);
  });

  it('is partial in a lone shard that holds all its scenarios', () => {
    const [first] = saveShards([both(), passing('drain/another', ['drain/max-unavailable'])]);
    expectEverywhere(first, 'partial', 'partial');
  });
});
