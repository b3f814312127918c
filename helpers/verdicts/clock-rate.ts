// A failure at a faster clock counts only once it has been seen in real time too.
import type { Header } from '../history/events.js';
import type { Finding } from './finding.js';

const unrepeated = (reason: string, clockRate: number): Pick<Finding, 'verdict' | 'reason'> => ({
  verdict: 'inconclusive',
  reason: `${reason} at clock rate ${clockRate}, but no replay at rate 1 has shown it again`,
});

export const unconfirmed = (finding: Finding, clockRate: number): Finding =>
  finding.verdict === 'fail' ? { ...finding, ...unrepeated(finding.reason, clockRate) } : finding;

/** What a history says of a requirement, given the clock rate at which it was played, or was played first. */
export function inViewOfClockRate(
  { scenario, clockRate, failedFaster }: Header,
  requirement: string,
  finding: Finding | undefined,
): Finding | undefined {
  if (clockRate) return finding && unconfirmed(finding, clockRate);
  const earlier = failedFaster?.reasons[requirement];
  if (!failedFaster || earlier === undefined || finding?.verdict === 'fail') return finding;
  return { requirement, scenario: scenario.id, ...unrepeated(earlier, failedFaster.clockRate) };
}
