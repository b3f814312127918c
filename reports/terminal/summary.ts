import { join } from 'node:path';
import type { RequirementResult } from '../../helpers/verdicts/judge.js';
import { reportFiles } from '../layout.js';
import type { Report } from '../report.js';
import { rightsLines } from '../rights.js';
import { catalogueOf, explained, profileLabel, coverageNotice, tally, timingsOf, unmetClaim } from '../wording.js';
import { mark, paint, plain } from './text.js';

function skippedLines(results: RequirementResult[]): string[] {
  const skipped = results.filter(({ verdict }) => verdict === 'skipped');
  return [...new Set(skipped.map(({ reason }) => reason))].map(
    (reason) =>
      `${mark('skipped')} ${paint('dim', `${skipped.filter((result) => result.reason === reason).length} skipped: ${plain(reason)}`)}`,
  );
}

export function summary(report: Report): string {
  const { requirements, profiles, scenarios, runs } = report;
  const judged = requirements.filter(({ verdict }) => verdict !== 'skipped');
  const width = Math.max(...judged.map(({ id }) => id.length));
  const timings = timingsOf(scenarios);
  const where = ({ clusters }: RequirementResult): string => (runs.length > 1 ? ` [${clusters.join(', ')}]` : '');
  const notice = coverageNotice(report);
  const unfired = scenarios.flatMap(({ faultsNotFired }) => faultsNotFired).length;
  return [
    ...judged.map(
      (result) => `${mark(result.verdict)} ${result.id.padEnd(width)}  ${plain(explained(result) + where(result))}`,
    ),
    ...skippedLines(requirements),
    '',
    ...profiles
      .filter(
        ({ suite, role, claimed }) =>
          claimed === true || judged.some((result) => result.suite === suite && result.role === role),
      )
      .map((profile) => `${plain(profileLabel(profile))} is ${paint('bold', profile.result)}`),
    ...profiles.flatMap((profile) => unmetClaim(report, profile) ?? []).map(plain),
    ...rightsLines(report.rights, { short: true }).map(plain),
    ...(notice ? [notice] : []),
    paint('dim', `Held to ${plain(catalogueOf(report))}`),
    ...(timings.length > 0 ? [paint('dim', `Timing: ${timings.join('; ')}`)] : []),
    ...(unfired > 0 ? [paint('dim', `Optional faults that did not fire: ${unfired}, listed in report.json`)] : []),
    `Requirements: ${tally(requirements)}`,
  ].join('\n');
}

export const whereToLook = (folder: string): string => `Report: ${plain(join(folder, reportFiles.page))}`;
