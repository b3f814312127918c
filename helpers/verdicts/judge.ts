import type { Level, Role } from '../history/events.js';
import {
  catalogueVersionOf,
  isInShard,
  newestCatalogueOf,
  notSelected,
  type Plan,
  type SavedRun,
  selectedScenarios,
} from '../history/saved-run.js';
import { inViewOfClockRate } from './clock-rate.js';
import { type Finding, findingIn } from './finding.js';
import { counted, type Requirement, suiteOf, type Verdict } from './requirement.js';

export type Run = Pick<SavedRun, 'plan' | 'histories'>;

export interface PlacedFinding extends Finding {
  /** The position of its run among those that are judged together. */
  run: number;
  cluster: string;
}

export interface RequirementResult {
  id: string;
  level: Level;
  verdict: Verdict;
  reason: string;
  suite: string;
  role: Role;
  promise: string;
  bug?: string;
  /** Whether it counts towards the exit code. */
  counted: boolean;
  /** The target file's reason, when the requirement is listed there. */
  expectedFailure?: string;
  /** It failed, and nowhere but where the target file expects it to. */
  failedAsExpected: boolean;
  /** The clusters on which it got its verdict. */
  clusters: string[];
  /** It passed on a live cluster only, where few faults can be injected. */
  liveOnly: boolean;
  /** It passed, and these of its scenarios were not selected. */
  leftOut?: string[];
  /** It was skipped because no run selected it. */
  unselected?: true;
  /** It was skipped, and only because no live cluster like this one can show it. */
  needsLab?: true;
  findings: PlacedFinding[];
}

export interface ProfileResult {
  suite: string;
  role: Role;
  result: 'conformant' | 'not-conformant' | 'partial';
  /** Absent when the target claims no profile. */
  claimed?: boolean;
  /** The target's, unless it speaks OpenShift's protocol. */
  dialect?: string;
}

export interface Judgement {
  exitCode: 0 | 1 | 3;
  profiles: ProfileResult[];
  requirements: RequirementResult[];
}

type Decision = Pick<RequirementResult, 'verdict' | 'reason'>;

export const isLive = ({ plan }: Run): boolean => plan.cluster === 'existing';

const olderRun = 'the run is older than this requirement';

const knows = ({ plan }: Run, { id, since = 1 }: Requirement): boolean =>
  since <= catalogueVersionOf(plan) || id in plan.requirements;

const whySkipped = ({ plan }: Run, id: string): string | undefined =>
  plan.requirements[id] ? plan.requirements[id].skipped : olderRun;

/** Those of a run's scenarios that it left to a shard that is not at hand. */
function inAbsentShards(runs: readonly Run[], { plan }: Run, scenarios: string[]): string[] {
  const siblings = runs.filter((run) => run.plan.cluster === plan.cluster);
  return scenarios.filter((id) => !siblings.some((run) => isInShard(run.plan, id)));
}

/** A requirement that has no other scenario is selected again by its own name. */
export function asPlanned(finding: Finding, { requirements }: Plan): Finding {
  const { scenarios = [], leftOut } = requirements[finding.requirement] ?? {};
  const isOnly = !leftOut && scenarios.length === 1 && scenarios[0] === finding.scenario;
  return isOnly && finding.select ? { ...finding, select: ['--only', finding.requirement] } : finding;
}

function findingsIn({ plan, histories }: Run, run: number, requirement: Requirement): PlacedFinding[] {
  const found = [...histories.values()].flatMap((history) => {
    const { id: scenario } = history.header.scenario;
    const { doubts, confirmed } = plan.trials?.[scenario] ?? {};
    if (doubts?.[requirement.id]) return [];
    const seen = findingIn(history, requirement);
    const finding = confirmed?.includes(requirement.id)
      ? seen
      : inViewOfClockRate(history.header, requirement.id, seen);
    const { kind, version } = history.header.cluster;
    return finding
      ? [
          {
            ...asPlanned(finding, plan),
            schedule: plan.trials?.[scenario]?.schedule,
            run,
            cluster: `${kind} ${version}`,
          },
        ]
      : [];
  });
  for (const [scenario, { schedule, doubts }] of Object.entries(plan.trials ?? {})) {
    const reason = doubts?.[requirement.id];
    if (reason)
      found.push({
        requirement: requirement.id,
        scenario,
        verdict: 'inconclusive',
        reason,
        schedule,
        run,
        cluster: plan.cluster,
      });
  }
  const missing = (plan.requirements[requirement.id]?.scenarios ?? [])
    .filter((id) => isInShard(plan, id) && !found.some(({ scenario }) => scenario === id))
    .map((scenario): PlacedFinding => {
      const reason = 'the scenario did not run';
      return { requirement: requirement.id, scenario, verdict: 'inconclusive', reason, run, cluster: plan.cluster };
    });
  return [...found, ...missing];
}

function decide(id: string, runs: readonly Run[], findings: Finding[]): Decision {
  const selecting = runs.filter((run) => !whySkipped(run, id));
  const failure = findings.find(({ verdict }) => verdict === 'fail');
  if (failure) return { verdict: 'fail', reason: failure.reason };
  const doubt = findings.find(({ verdict }) => verdict === 'inconclusive');
  if (doubt) return { verdict: 'inconclusive', reason: `${doubt.scenario}: ${doubt.reason}` };
  if (selecting.length === 0)
    return { verdict: 'skipped', reason: [...new Set(runs.map((run) => whySkipped(run, id)))].join('; ') };
  const elsewhere = selecting.flatMap((run) =>
    inAbsentShards(selecting, run, run.plan.requirements[id]?.scenarios ?? []),
  );
  if (elsewhere.length > 0) return { verdict: 'skipped', reason: 'it needs scenarios of another shard' };
  const [first] = findings;
  if (!first) return { verdict: 'inconclusive', reason: 'no scenario judges it' };
  const scenarios = new Set(findings.map(({ scenario }) => scenario)).size;
  return { verdict: 'pass', reason: scenarios > 1 ? `held in ${counted(scenarios, 'scenario')}` : first.reason };
}

/** Those of a requirement's scenarios that none of the runs selected. */
function leftOutOf(runs: readonly Run[], id: string): string[] {
  const entries = runs.flatMap((run) => (whySkipped(run, id) ? [] : (run.plan.requirements[id] ?? [])));
  const leftOut = new Set(entries.flatMap((entry) => entry.leftOut ?? []));
  return [...leftOut].filter((scenario) => !entries.some(({ scenarios }) => scenarios.includes(scenario)));
}

function resultOf(requirement: Requirement, runs: readonly Run[]): RequirementResult {
  const { id, level, role, promise, bug } = requirement;
  const isRead = (run: Run): boolean => !whySkipped(run, id) || run.plan.requirements[id]?.watched === true;
  const selected = runs.some(isRead);
  // A run that did not select it can only fail it, as its scenarios would have in one whole run.
  const findings = (selected ? runs : []).flatMap((run, index) =>
    knows(run, requirement)
      ? findingsIn(run, index, requirement).filter(({ verdict }) => verdict === 'fail' || isRead(run))
      : [],
  );
  const { verdict, reason } = decide(id, runs, findings);
  const deciding = findings.filter((finding) => finding.verdict === verdict);
  const expectations = runs.map(({ plan }) => plan.target.expectedFailures[id]);
  const isExpected = ({ run, scenario }: PlacedFinding): boolean =>
    expectations[run] !== undefined && (expectations[run].scenarios?.includes(scenario) ?? true);
  const live = runs.map(isLive);
  const leftOut = verdict === 'pass' ? leftOutOf(runs, id) : [];
  return {
    id,
    level,
    verdict,
    reason,
    suite: suiteOf(id),
    role,
    promise,
    bug,
    counted: level === 'core' || runs.some(({ plan }) => plan.level === 'extended' || plan.named.includes(id)),
    expectedFailure: expectations.find(Boolean)?.reason,
    failedAsExpected: verdict === 'fail' && deciding.every(isExpected),
    clusters: [...new Set(deciding.map(({ cluster }) => cluster))],
    liveOnly: verdict === 'pass' && deciding.every(({ run }) => live[run]),
    ...(leftOut.length > 0 && { leftOut }),
    ...(verdict === 'skipped' && runs.every((run) => whySkipped(run, id) === notSelected) && { unselected: true }),
    ...(verdict === 'skipped' && runs.some(({ plan }) => plan.requirements[id]?.needsLab) && { needsLab: true }),
    findings,
  };
}

/** A pass of what the target itself expects to fail may be luck, and a live cluster provokes too little. */
export const earnsCredit = ({ verdict, expectedFailure, liveOnly, leftOut }: RequirementResult): boolean =>
  verdict === 'pass' && expectedFailure === undefined && !liveOnly && !leftOut;

function profilesOf(results: RequirementResult[], ranWhole: (id: string) => boolean): ProfileResult[] {
  const core = results.filter(({ level }) => level === 'core');
  const profiles = new Map(core.map(({ suite, role }) => [`${suite}:${role}`, { suite, role }]));
  return [...profiles.values()].map(({ suite, role }) => {
    const own = core.filter((result) => result.suite === suite && result.role === role);
    if (own.some(({ verdict }) => verdict === 'fail')) return { suite, role, result: 'not-conformant' };
    return {
      suite,
      role,
      result: own.every((result) => earnsCredit(result) && ranWhole(result.id)) ? 'conformant' : 'partial',
    };
  });
}

function withClaims(profiles: ProfileResult[], runs: readonly Run[]): ProfileResult[] {
  // A search for races is no attempt at a profile.
  const claims = runs.flatMap(({ plan }) => (plan.trials ? [] : (plan.claims ?? [])));
  if (claims.length === 0) return profiles;
  return profiles.map((profile) => ({ ...profile, claimed: claims.includes(`${profile.suite}:${profile.role}`) }));
}

/** The one place where verdicts and the exit code are decided. A failure in any of the runs stands. */
export function judgeTogether(catalogue: readonly Requirement[], runs: readonly Run[]): Judgement {
  const requirements = catalogue
    .filter((requirement) => runs.some((run) => knows(run, requirement)))
    .map((requirement) => resultOf(requirement, runs));
  const counting = requirements.filter((result) => result.counted);
  const failed = counting.some(({ verdict, failedAsExpected }) => verdict === 'fail' && !failedAsExpected);
  const doubted = counting.some(({ verdict }) => verdict === 'inconclusive');
  // Any core scenario of an absent shard could still break a safety promise.
  const allShards = runs.every((run) => inAbsentShards(runs, run, selectedScenarios(run.plan)).length === 0);
  // A schedule is not the requirement's own scenarios, and an older catalogue may have had fewer of them.
  // Under a debugger a target has all the time that it likes, and may be another program than the plan names.
  // A faster clock changes the odds of every race.
  const isUsual = ({ trials, settings }: Plan): boolean => !trials && !settings?.noDeadlines && !settings?.clockRate;
  const whole = runs.filter(({ plan }) => isUsual(plan) && catalogueVersionOf(plan) === newestCatalogueOf(runs));
  const ranWhole = (id: string): boolean =>
    allShards && whole.some((run) => !whySkipped(run, id)) && leftOutOf(whole, id).length === 0;
  const dialect = runs[0]?.plan.target.dialect;
  const profiles = withClaims(profilesOf(requirements, ranWhole), runs).map((one) => ({
    ...one,
    ...(dialect && { dialect }),
  }));
  const claims = profiles.filter(({ claimed }) => claimed).map(({ result }) => result);
  // A lone shard cannot meet a claim, so the merged report decides.
  const unmet = allShards && claims.includes('partial');
  return {
    exitCode: failed || claims.includes('not-conformant') ? 1 : doubted || unmet ? 3 : 0,
    profiles,
    requirements,
  };
}

export function judge(catalogue: readonly Requirement[], plan: Plan, histories: Run['histories']): Judgement {
  return judgeTogether(catalogue, [{ plan, histories }]);
}
