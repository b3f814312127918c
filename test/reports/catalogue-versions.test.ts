import { expect } from 'chai';
import { fail } from '../../helpers/verdicts/requirement.js';
import { badgeSvg } from '../../reports/badge.js';
import { certificateYaml } from '../../reports/certificate.js';
import { junitXml } from '../../reports/junit.js';
import { markdownSummary } from '../../reports/markdown.js';
import { buildReport, writeReport } from '../../reports/report.js';
import { summary } from '../../reports/terminal/summary.js';
import { verify } from '../../reports/verify.js';
import { coverageNotice } from '../../reports/wording.js';
import { builtInCatalogue } from '../../runner/catalogue.js';
import { readRuns } from '../../runner/results/read.js';
import {
  drain,
  editJson,
  failing,
  passing,
  resultFor,
  runsIn,
  saveRun,
  smallCatalogue,
  uncordon,
} from './saved-runs.js';

const newer = { ...smallCatalogue[0], id: 'drain/newer', since: 2, check: () => fail('it is always broken') };
const both = () => passing('drain/a-rollout', [uncordon, drain]);

function savedAs(catalogueVersion, story = both()) {
  const folder = saveRun([story], { catalogueVersion });
  editJson(folder, 'run.json', ({ requirements }) => {
    for (const { id, since } of builtInCatalogue.requirements)
      if (since > (catalogueVersion ?? 1)) delete requirements[id];
  });
  return folder;
}

describe('catalogue versions', () => {
  it('hold a run that records none to version 1', () => {
    const report = buildReport([...smallCatalogue, newer], runsIn(savedAs(undefined)));
    expect(report).to.include({ catalogueVersion: 1, exitCode: 0 });
    expect(report.requirements.map(({ id }) => id)).to.deep.equal([uncordon, drain]);
    expect(report.profiles[0].result).to.equal('conformant');
  });

  it('hold a run of version 2 to the newer requirement', () => {
    expect(buildReport([...smallCatalogue, newer], runsIn(savedAs(2))).profiles[0].result).to.equal('partial');
  });

  it('let a report from before versions verify, and find a claim of a newer one', () => {
    const folder = savedAs(undefined);
    const [catalogue, runs] = [[...smallCatalogue, newer], runsIn(folder)];
    const differencesWith = (catalogueVersion) => {
      writeReport(folder, { ...buildReport(smallCatalogue, runs), catalogueVersion });
      return verify(folder, catalogue, runs, buildReport(catalogue, runs)).differences;
    };
    expect(differencesWith(undefined)).to.deep.equal([]);
    expect(differencesWith(2)).to.deep.equal(['report.json gives 2 for catalogueVersion, but the evidence gives 1']);
  });

  it('are named in the reports', () => {
    const report = buildReport(smallCatalogue, runsIn(savedAs(2)));
    for (const render of [badgeSvg, markdownSummary, summary]) expect(render(report)).to.include('catalogue 2');
    expect(certificateYaml(report)).to.include('\ncatalogueVersion: 2\n');
    expect(junitXml(report)).to.include('<property name="catalogueVersion" value="2"/>');
  });

  it('refuse a run from the future', () => {
    expect(() => runsIn(saveRun([both()], { catalogueVersion: 99 }))).to.throw(/version 99, .* Upgrade nlc\.$/);
  });

  describe('of merged runs', () => {
    it("give an older run's passes no credit", () => {
      const report = buildReport(smallCatalogue, runsIn(savedAs(undefined), savedAs(2, passing())));
      expect([report.catalogueVersion, report.profiles[0].result]).to.deep.equal([2, 'partial']);
      expect(coverageNotice(report)).to.match(/^A run of catalogue 1 is among these\./);
    });

    it("keep an older run's failures", () => {
      const report = buildReport(smallCatalogue, runsIn(savedAs(undefined, failing()), savedAs(2)));
      expect(resultFor(report, uncordon).verdict).to.equal('fail');
    });

    it('judge no older history by a newer requirement', () => {
      const [older, current] = [savedAs(undefined), savedAs(2)];
      editJson(current, 'run.json', ({ requirements }) => (requirements[newer.id] = requirements[drain]));
      const { findings } = resultFor(buildReport([newer], runsIn(older, current)), newer.id);
      expect(findings.map(({ run }) => run)).to.deep.equal([1]);
    });
  });

  it("do not take a user's requirement for a newer built-in one with its id", () => {
    const folder = savedAs(undefined);
    editJson(folder, 'run.json', ({ requirements }) => (requirements[newer.id] = requirements[drain]));
    const catalogue = { ...builtInCatalogue, requirements: [...builtInCatalogue.requirements, newer] };
    expect(() => readRuns(folder, catalogue)).to.throw("does not know: drain/newer. Give the run's --suite FILE again");
  });
});
