// Finds findings in the page, where scenarios and their failures go by position.
import type { PlacedFinding, RequirementResult } from '../../helpers/verdicts/judge.js';
import type { Report, ScenarioSummary } from '../report.js';
import { having, isScenarioOf } from '../wording.js';
import type { Address } from './model.js';

export const findingsIn = ({ requirements }: Report, scenario: ScenarioSummary): PlacedFinding[] =>
  requirements.flatMap(({ findings }) => findings.filter((finding) => isScenarioOf(scenario, finding)));

/** Its failures, then the inconclusive findings that have evidence. */
export function failuresIn(report: Report, scenario: ScenarioSummary): PlacedFinding[] {
  const findings = findingsIn(report, scenario);
  return [...having(findings, 'fail'), ...having(findings, 'inconclusive').filter(({ evidence }) => evidence?.length)];
}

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
  const failure = failuresIn(report, played).indexOf(finding);
  return failure < 0 ? { scenario } : { scenario, failure };
}
