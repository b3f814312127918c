import type { Level, Role } from '../history/events.js';
import type { History } from '../history/history.js';
import type { Plan } from '../history/saved-run.js';
import { type Finding, findingIn } from './finding.js';
import { counted, type Requirement, suiteOf, type Verdict } from './requirement.js';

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
  findings: Finding[];
}

export interface ProfileResult {
  suite: string;
  role: Role;
  result: 'conformant' | 'not-conformant' | 'partial';
}

export interface Judgement {
  exitCode: 0 | 1 | 3;
  profiles: ProfileResult[];
  requirements: RequirementResult[];
}

type Decision = Pick<RequirementResult, 'verdict' | 'reason' | 'findings'>;

function decide(requirement: Requirement, plan: Plan, histories: ReadonlyMap<string, History>): Decision {
  const { scenarios = [], skipped } = plan.requirements[requirement.id] ?? {
    skipped: 'the run is older than this requirement',
  };
  if (skipped) return { verdict: 'skipped', reason: skipped, findings: [] };

  const findings = [...histories.values()].flatMap((history) => findingIn(history, requirement) ?? []);
  for (const scenario of scenarios.filter((id) => !findings.some((finding) => finding.scenario === id))) {
    findings.push({
      requirement: requirement.id,
      scenario,
      verdict: 'inconclusive',
      reason: 'the scenario did not run',
    });
  }
  const failure = findings.find(({ verdict }) => verdict === 'fail');
  if (failure) return { verdict: 'fail', reason: failure.reason, findings };
  const doubt = findings.find(({ verdict }) => verdict === 'inconclusive');
  if (doubt) return { verdict: 'inconclusive', reason: `${doubt.scenario}: ${doubt.reason}`, findings };
  const [first, second] = findings;
  if (!first) return { verdict: 'inconclusive', reason: 'no scenario judges it', findings };
  return {
    verdict: 'pass',
    reason: second ? `held in ${counted(findings.length, 'scenario')}` : first.reason,
    findings,
  };
}

function resultOf(requirement: Requirement, plan: Plan, histories: ReadonlyMap<string, History>): RequirementResult {
  const { id, level, role, promise, bug } = requirement;
  const { verdict, reason, findings } = decide(requirement, plan, histories);
  const expected = plan.target.expectedFailures[id];
  const isExpected = (finding: Finding): boolean =>
    expected !== undefined && (expected.scenarios?.includes(finding.scenario) ?? true);
  return {
    id,
    level,
    verdict,
    reason,
    suite: suiteOf(id),
    role,
    promise,
    bug,
    counted: level === 'core' || plan.level === 'extended' || plan.named.includes(id),
    expectedFailure: expected?.reason,
    failedAsExpected: verdict === 'fail' && findings.filter((finding) => finding.verdict === 'fail').every(isExpected),
    findings,
  };
}

function profilesOf(results: RequirementResult[]): ProfileResult[] {
  const core = results.filter(({ level }) => level === 'core');
  const profiles = new Map(core.map(({ suite, role }) => [`${suite}:${role}`, { suite, role }]));
  return [...profiles.values()].map(({ suite, role }) => {
    const own = core.filter((result) => result.suite === suite && result.role === role);
    if (own.some(({ verdict }) => verdict === 'fail')) return { suite, role, result: 'not-conformant' };
    // A pass of what the target itself expects to fail may be luck.
    const conformant = own.every(({ verdict, expectedFailure }) => verdict === 'pass' && expectedFailure === undefined);
    return { suite, role, result: conformant ? 'conformant' : 'partial' };
  });
}

/** The one place where verdicts and the exit code are decided. */
export function judge(
  catalogue: readonly Requirement[],
  plan: Plan,
  histories: ReadonlyMap<string, History>,
): Judgement {
  const requirements = catalogue.map((requirement) => resultOf(requirement, plan, histories));
  const counting = requirements.filter((result) => result.counted);
  const failed = counting.some(({ verdict, failedAsExpected }) => verdict === 'fail' && !failedAsExpected);
  const doubted = counting.some(({ verdict }) => verdict === 'inconclusive');
  return { exitCode: failed ? 1 : doubted ? 3 : 0, profiles: profilesOf(requirements), requirements };
}
