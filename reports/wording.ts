// Phrases that several reports share. They hold the cluster's text as it is: each report escapes it in its own way.
import { seconds } from '../helpers/history/narrate.js';
import { catalogueVersionOf } from '../helpers/history/saved-run.js';
import {
  earnsCredit,
  type PlacedFinding,
  type ProfileResult,
  type RequirementResult,
} from '../helpers/verdicts/judge.js';
import type { Verdict } from '../helpers/verdicts/requirement.js';
import type { Report, ScenarioSummary } from './report.js';
import { shellLine } from './terminal/text.js';

export const digestCaveat =
  'Digests show that the files belong together, not who made them: whoever edits a history can compute new ones.';

export const verdicts: Verdict[] = ['pass', 'fail', 'inconclusive', 'skipped'];

export const unique = <T>(items: T[]): T[] => [...new Set(items)];

export const having = <T extends { verdict: Verdict }>(results: T[], verdict: Verdict): T[] =>
  results.filter((result) => result.verdict === verdict);

export const worstOf = (findings: { verdict: Verdict }[]): Verdict | undefined =>
  (['fail', 'inconclusive', 'pass'] as const).find((verdict) => having(findings, verdict).length > 0);

export const tally = (results: RequirementResult[]): string =>
  verdicts.map((verdict) => `${having(results, verdict).length} ${verdict}`).join(', ');

export const profileName = ({ suite, role }: Pick<ProfileResult, 'suite' | 'role'>): string => `${suite}:${role}`;

/** For a reader, who must not take a dialect's profile for conformance to OpenShift's API. */
export const profileLabel = (profile: ProfileResult): string =>
  profileName(profile) + (profile.dialect ? ` (dialect ${profile.dialect})` : '');

export const pastBug = 'For comparison: a past public bug that broke the same promise';

export const requirementsOf = ({ requirements }: Report, profile: ProfileResult): RequirementResult[] =>
  requirements.filter((result) => profileName(result) === profileName(profile));

export const isScenarioOf = ({ run, id }: ScenarioSummary, finding: PlacedFinding): boolean =>
  finding.run === run && finding.scenario === id;

export const titleOf = ({ target: { name, identity } }: Report): string =>
  [name, identity.version, identity.defect && `with the defect ${identity.defect}`].filter(Boolean).join(' ');

/** Such as `catalogue 2`. */
export function catalogueOf(report: Report): string {
  const own = report.replacedSuites?.map((name) => ` with its own ${name} suite`) ?? [];
  return `catalogue ${catalogueVersionOf(report)}${own.join(' and')}`;
}

/** @deprecated It plays all scenarios of the requirement. `replayCommand` plays the one that failed. */
export const againCommand = (again: string[], requirement: string, schedule?: string): string =>
  shellLine(['nlc', 'run', ...again, ...(schedule ? ['--schedule', schedule] : []), '--only', requirement]);

export function remarkOn(result: RequirementResult): string | undefined {
  const { verdict, counted, expectedFailure, failedAsExpected, liveOnly, leftOut, findings } = result;
  if (failedAsExpected) return `expected: ${expectedFailure}`;
  // One schedule that passes says nothing of the scenarios that were expected to fail.
  if (verdict === 'pass' && expectedFailure !== undefined && !leftOut && findings.some(({ schedule }) => !schedule))
    return 'listed under expectedFailures, but passes: remove it there';
  if (liveOnly) return 'on a live cluster only';
  if (leftOut) return `${leftOut.length} of its scenarios not selected`;
  if (verdict === 'pass' || verdict === 'skipped' || counted) return undefined;
  return 'extended: does not count towards the exit code';
}

export function explained(result: RequirementResult): string {
  const remark = remarkOn(result);
  return remark ? `${result.reason} (${remark})` : result.reason;
}

export const timingsOf = (scenarios: ScenarioSummary[]): string[] =>
  unique(scenarios.map(({ timing }) => `settle ${seconds(timing.settleMs)}, progress ${seconds(timing.progressMs)}`));

export const clustersOf = (scenarios: ScenarioSummary[]): string[] =>
  unique(scenarios.map(({ cluster }) => `${cluster.kind} ${cluster.version}`));

export const standInsOf = (scenarios: ScenarioSummary[]): string[] =>
  unique(
    scenarios.flatMap(({ roles }) =>
      Object.entries(roles).flatMap(([role, { playedBy }]) =>
        playedBy === 'target' ? [] : [`${role} played by the ${playedBy}`],
      ),
    ),
  );

/** The scenarios in which the requirements of a profile were judged. */
export function scenariosOf(report: Report, profile: ProfileResult): ScenarioSummary[] {
  const findings = requirementsOf(report, profile).flatMap((result) => result.findings);
  return report.scenarios.filter((scenario) => findings.some((finding) => isScenarioOf(scenario, finding)));
}

export const hostsOf = (scenarios: ScenarioSummary[]): string[] =>
  unique(scenarios.map(({ cluster }) => (cluster.kind === 'existing' ? 'real' : 'fake')));

export const fakeHostsNotice =
  'In the lab the API server is real and the hosts are fake: nlc plays the machines, their kubelets and their commands.';

export const lacksRole = ({ target }: Report, { role }: ProfileResult): boolean => !target.roles.includes(role);

export function remarkOnProfile(report: Report, profile: ProfileResult): string | undefined {
  if (lacksRole(report, profile)) return `the target has no ${profile.role}`;
  return profile.claimed === undefined ? undefined : profile.claimed ? 'claimed' : 'not claimed';
}

/** The `KEY=VALUE` of each `--set`. */
export const settingsOf = ({ runs }: Report): string[] => unique(runs.flatMap(({ settings }) => settings?.set ?? []));

/** Those that the target claims, or all where it claims none. */
export const countingProfiles = ({ profiles }: Report): ProfileResult[] =>
  profiles.filter(({ claimed }) => claimed !== false);

/** Why a profile that the target claims is not conformant. */
export function unmetClaim(report: Report, profile: ProfileResult): string | undefined {
  if (!profile.claimed || profile.result === 'conformant') return undefined;
  const core = requirementsOf(report, profile).filter(({ level }) => level === 'core');
  const worst = having(core, 'fail')[0] ?? core.find((result) => !earnsCredit(result));
  const why = worst ? `${worst.id}: ${worst.verdict}, ${explained(worst)}` : 'not all of it ran under the usual limits';
  return `The target claims ${profileLabel(profile)}, and this run does not show it (${why}).`;
}

function liveNotice({ requirements }: Report): string {
  const judged = requirements.filter(({ verdict }) => verdict !== 'skipped');
  const passed = judged.filter(({ verdict }) => verdict === 'pass').length;
  const lab = requirements.filter(({ needsLab }) => needsLab).map(({ id }) => id);
  const rest = lab.length > 0 ? ` These need a lab run: ${lab.join(', ')}.` : '';
  return `On this live cluster ${judged.length} of ${requirements.length} requirements can be judged, and ${passed} of those passed.${rest}`;
}

/** Such as `clock rate 10`. Undefined when all ran in real time. */
export function clockRateOf({ runs }: Report): string | undefined {
  const rates = unique(runs.flatMap(({ settings }) => settings?.clockRate ?? []));
  return rates.length > 0 ? `clock rate ${rates.join(' and ')}` : undefined;
}

export function clockNotice(report: Report): string | undefined {
  const rate = clockRateOf(report);
  return rate && `The target ran at ${rate}, and its failures again at rate 1. Such a run makes no profile conformant.`;
}

/** What a debugger, a lone shard, a lone live run or a mix of catalogues leaves open. */
function partialNotice(report: Report): string | undefined {
  const [run, ...others] = report.runs;
  if (report.runs.some(({ settings }) => settings?.noDeadlines))
    return 'No wait could expire, as under a debugger. Such a run makes no profile conformant.';
  const older = report.runs.find((one) => catalogueVersionOf(one) < catalogueVersionOf(report));
  if (older)
    return `A run of catalogue ${catalogueVersionOf(older)} is among these. Its failures stand, but its passes make no profile of catalogue ${catalogueVersionOf(report)} conformant.`;
  if (run?.cluster === 'existing' && others.length === 0) return liveNotice(report);
  if (!run?.shard || run.shard === '1/1' || others.length > 0) return undefined;
  return `This is shard ${run.shard} alone. Merge the shards with nlc report to judge the profiles.`;
}

export const coverageNotice = (report: Report): string | undefined =>
  [clockNotice(report), partialNotice(report)].filter(Boolean).join(' ') || undefined;
