import type { Report } from './report.js';
import { catalogueOf, clustersOf, profileName, timingsOf, titleOf } from './wording.js';

function standing(report: Report): Map<string, string> {
  const { suiteVersion, target, scenarios, profiles, requirements } = report;
  return new Map([
    ['target', titleOf(report)],
    ...Object.entries(target.digests).map(([name, digest]) => [`digest of ${name}`, digest.slice(0, 12)] as const),
    ['nlc', suiteVersion],
    ['requirements', catalogueOf(report)],
    ['cluster', clustersOf(scenarios).sort().join('; ')],
    ['timing', timingsOf(scenarios).sort().join('; ')],
    ...profiles.map((profile) => [profileName(profile), profile.result] as const),
    ...requirements.map(({ id, verdict, failedAsExpected, liveOnly }) => {
      const qualifier = failedAsExpected ? ' (expected)' : liveOnly ? ' (live only)' : '';
      return [id, verdict + qualifier] as const;
    }),
  ]);
}

/** A line for each thing that differs: what was judged and where, then profiles and verdicts. */
export function changesBetween(earlier: Report, later: Report): string[] {
  const [before, after] = [standing(earlier), standing(later)];
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => {
      const result = later.requirements.find(({ id }) => id === name);
      const why = result && result.verdict !== 'pass' ? `: ${result.reason}` : '';
      return `${name}  ${before.get(name) || 'none'} → ${after.get(name) || 'none'}${why}`;
    });
}
