import { notSelected } from '../helpers/history/saved-run.js';
import type { RequirementResult } from '../helpers/verdicts/judge.js';
import { counted } from '../helpers/verdicts/requirement.js';
import type { Report } from './report.js';
import { catalogueOf, clustersOf, profileName, settingsOf, timingsOf, titleOf } from './wording.js';

function standing(report: Report): Map<string, string> {
  const { suiteVersion, target, scenarios, profiles, requirements } = report;
  return new Map([
    ['target', titleOf(report)],
    ...Object.entries(target.digests).map(([name, digest]) => [`digest of ${name}`, digest.slice(0, 12)] as const),
    ['settings', settingsOf(report).join(' ')],
    ['dialect', target.dialect ?? ''],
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

const unselectedIn = ({ requirements }: Report): RequirementResult[] =>
  requirements.filter(({ unselected }) => unselected);

/** What only the selection has changed: the requirements that one of the runs left out, and profiles that lack them. */
function bySelection(one: Report, other: Report): { ids: string[]; profiles: string[] } {
  const isJudged = (id: string): boolean =>
    other.requirements.some((result) => result.id === id && result.verdict !== 'skipped');
  const left = unselectedIn(one).filter(({ id }) => isJudged(id));
  const narrowed = [...left, ...one.requirements.filter(({ leftOut }) => leftOut)].map(profileName);
  const wasWhole = (name: string): boolean =>
    other.profiles.some((profile) => profileName(profile) === name && profile.result === 'conformant');
  const isUnjudged = (name: string): boolean =>
    one.requirements.every((result) => profileName(result) !== name || result.verdict === 'skipped');
  const profiles = one.profiles
    .filter(({ result }) => result === 'partial')
    .map(profileName)
    .filter((name) => narrowed.includes(name) && (wasWhole(name) || isUnjudged(name)));
  return { ids: left.map(({ id }) => id), profiles };
}

/** A line for each thing that differs: what was judged and where, then profiles and verdicts. */
export function changesBetween(earlier: Report, later: Report): string[] {
  const [before, after] = [standing(earlier), standing(later)];
  const [dropped, added] = [bySelection(later, earlier), bySelection(earlier, later)];
  // What is new and did not pass is news all the same.
  const isFine = (id: string): boolean => after.get(id) === 'pass';
  const unremarkable = [...dropped.ids, ...dropped.profiles, ...added.ids.filter(isFine), ...added.profiles];
  const changes = [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name) && !unremarkable.includes(name))
    .map((name) => {
      const result = later.requirements.find(({ id }) => id === name);
      const why = result && result.verdict !== 'pass' ? `: ${result.reason}` : '';
      return `${name}  ${before.get(name) || 'none'} → ${after.get(name) || 'none'}${why}`;
    });
  const notCompared = (ids: string[], when: string): string[] =>
    ids.length > 0 ? [`not compared  ${counted(ids.length, 'requirement')}, ${notSelected} in the ${when} run`] : [];
  return [...changes, ...notCompared(dropped.ids, 'later'), ...notCompared(added.ids.filter(isFine), 'earlier')];
}
