import type { JSX } from 'preact';
import type { PlacedFinding } from '../../helpers/verdicts/judge.js';
import type { Report } from '../report.js';
import { plain } from '../terminal/text.js';
import { linkTo } from './model.js';
import { addressOf } from './places.js';

export interface Props {
  report: Report;
}

function ScenarioLink({ report, finding }: Props & { finding: PlacedFinding }): JSX.Element {
  const address = addressOf(report, finding);
  const name = plain(finding.scenario + (report.runs.length > 1 ? ` (${finding.cluster})` : ''));
  return address ? <a href={linkTo({ ...address, seq: finding.evidence?.at(-1)?.seq })}>{name}</a> : <>{name}</>;
}

export function ScenarioLinks({ report, findings }: Props & { findings: PlacedFinding[] }): JSX.Element {
  const links = findings.map((finding, index) => [
    index > 0 && ', ',
    <ScenarioLink report={report} finding={finding} />,
  ]);
  return <>{links}</>;
}
