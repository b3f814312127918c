// The certification report, in the manner of Gateway API's ConformanceReport.
import { stringify } from 'yaml';
import type { Level } from '../helpers/history/events.js';
import { catalogueVersionOf } from '../helpers/history/saved-run.js';
import { earnsCredit, type ProfileResult, type RequirementResult } from '../helpers/verdicts/judge.js';
import type { Report } from './report.js';
import {
  clustersOf,
  digestCaveat,
  having,
  isScenarioOf,
  profileName,
  requirementsOf,
  standInsOf,
  timingsOf,
} from './wording.js';

export const certificateVersion = 1;

const ids = (results: RequirementResult[]): string[] => results.map(({ id }) => id);

const withoutEmpty = (lists: Record<string, unknown[]>): object =>
  Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));

const prefixed = (digests: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(digests).map(([name, digest]) => [name, `sha256:${digest}`]));

function resultOf(results: RequirementResult[], complete: boolean): string {
  if (having(results, 'fail').length > 0) return 'failure';
  return complete && results.every(earnsCredit) ? 'success' : 'partial';
}

function levelSection(results: RequirementResult[], complete: boolean): object | undefined {
  if (results.length === 0) return undefined;
  const [passed, failed, inconclusive, skipped] = [
    having(results, 'pass'),
    having(results, 'fail'),
    having(results, 'inconclusive'),
    having(results, 'skipped'),
  ] as const;
  return {
    result: resultOf(results, complete),
    statistics: {
      Passed: passed.length,
      Failed: failed.length,
      Inconclusive: inconclusive.length,
      Skipped: skipped.length,
    },
    ...withoutEmpty({
      passedTests: ids(passed),
      passedLiveOnly: ids(passed.filter(({ liveOnly }) => liveOnly)),
      failedTests: ids(failed),
      inconclusiveTests: ids(inconclusive),
      skippedTests: skipped.map(({ id, reason }) => ({ id, reason })),
      expectedFailures: results.flatMap(({ id, expectedFailure: reason }) =>
        reason === undefined ? [] : { id, reason },
      ),
    }),
  };
}

function profileSection(report: Report, profile: ProfileResult): object {
  const results = requirementsOf(report, profile);
  const findings = results.flatMap((result) => result.findings);
  const scenarios = report.scenarios.filter((scenario) => findings.some((finding) => isScenarioOf(scenario, finding)));
  const at = (level: Level): RequirementResult[] => results.filter((result) => result.level === level);
  return {
    name: profileName(profile),
    result: profile.result,
    ...withoutEmpty({ clusters: clustersOf(scenarios), standIns: standInsOf(scenarios), timing: timingsOf(scenarios) }),
    core: levelSection(at('core'), profile.result === 'conformant'),
    extended: levelSection(at('extended'), true),
  };
}

export function certificateOf(report: Report): Record<string, unknown> {
  const { target, runs, scenarios } = report;
  return {
    kind: 'ConformanceReport',
    version: certificateVersion,
    date: runs.map(({ startedAt }) => startedAt).sort()[runs.length - 1],
    suiteVersion: report.suiteVersion,
    catalogueVersion: catalogueVersionOf(report),
    replacedSuites: report.replacedSuites,
    implementation: { name: target.name, ...target.identity, roles: target.roles, digests: prefixed(target.digests) },
    runs: runs.map(({ startedAt, cluster, seed, shard }, index) => {
      const first = scenarios.find(({ run }) => run === index);
      return { startedAt, cluster: first?.cluster ?? { kind: cluster }, seed, nodes: first?.limits.nodes, shard };
    }),
    profiles: report.profiles.map((profile) => profileSection(report, profile)),
    evidence: prefixed(report.digests),
  };
}

export function certificateYaml(report: Report): string {
  const heading = `# Verify with: nlc check FOLDER\n# ${digestCaveat}\n`;
  const body = stringify(certificateOf(report), { lineWidth: 0, aliasDuplicateObjects: false, version: '1.1' });
  return heading + body;
}
