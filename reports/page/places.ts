// Finds findings in the page, where scenarios and their failures go by position.
import type { PlacedFinding, RequirementResult } from '../../helpers/verdicts/judge.js';
import type { Report, ScenarioSummary } from '../report.js';
import { having, isScenarioOf } from '../wording.js';
import type { Address } from './model.js';

export const findingsIn = ({ requirements }: Report, scenario: ScenarioSummary): PlacedFinding[] =>
  requirements.flatMap(({ findings }) => findings.filter((finding) => isScenarioOf(scenario, finding)));

export const failuresIn = (report: Report, scenario: ScenarioSummary): PlacedFinding[] =>
  having(findingsIn(report, scenario), 'fail');

/** Its failures, then the inconclusive findings that have evidence. */
export const withEvidenceIn = (report: Report, scenario: ScenarioSummary): PlacedFinding[] => [
  ...failuresIn(report, scenario),
  ...having(findingsIn(report, scenario), 'inconclusive').filter(({ evidence }) => evidence?.length),
];

/** The finding whose story the page tells for a requirement that failed or is inconclusive, if any has a history. */
export function storyOf({ scenarios }: Report, { verdict, findings }: RequirementResult): PlacedFinding | undefined {
  if (verdict === 'pass') return undefined;
  return having(findings, verdict).find((finding) => scenarios.some((played) => isScenarioOf(played, finding)));
}

/** Undefined when its scenario did not run. */
export function addressOf(report: Report, finding: PlacedFinding): Address | undefined {
  const scenario = report.scenarios.findIndex((played) => isScenarioOf(played, finding));
  const played = report.scenarios[scenario];
  if (!played) return undefined;
  const failure = withEvidenceIn(report, played).indexOf(finding);
  return failure < 0 ? { scenario } : { scenario, failure };
}
