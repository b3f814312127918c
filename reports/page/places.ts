// Finds findings in the page, where scenarios and their failures go by position.
import type { PlacedFinding } from '../../helpers/verdicts/judge.js';
import type { Report, ScenarioSummary } from '../report.js';
import { having, isScenarioOf } from '../wording.js';
import type { Address } from './model.js';

export const findingsIn = ({ requirements }: Report, scenario: ScenarioSummary): PlacedFinding[] =>
  requirements.flatMap(({ findings }) => findings.filter((finding) => isScenarioOf(scenario, finding)));

export const failuresIn = (report: Report, scenario: ScenarioSummary): PlacedFinding[] =>
  having(findingsIn(report, scenario), 'fail');

/** Undefined when its scenario did not run. */
export function addressOf(report: Report, finding: PlacedFinding): Address | undefined {
  const scenario = report.scenarios.findIndex((played) => isScenarioOf(played, finding));
  const played = report.scenarios[scenario];
  if (!played) return undefined;
  const failure = failuresIn(report, played).indexOf(finding);
  return failure < 0 ? { scenario } : { scenario, failure };
}
