// The certification report, in the manner of Gateway API's ConformanceReport.
import { stringify } from 'yaml';
import type { Level } from '../helpers/history/events.js';
import { catalogueVersionOf } from '../helpers/history/saved-run.js';
import { earnsCredit, type ProfileResult, type RequirementResult } from '../helpers/verdicts/judge.js';
import type { Report, RunSummary } from './report.js';
import { accountsOf } from './rights.js';
import {
  clockNotice,
  clustersOf,
  digestCaveat,
  fakeHostsNotice,
  having,
  hostsOf,
  lacksRole,
  profileName,
  requirementsOf,
  scenariosOf,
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
      passedInPart: ids(passed.filter(({ leftOut }) => leftOut)),
      failedTests: ids(failed),
      inconclusiveTests: ids(inconclusive),
      skippedTests: skipped.map(({ id, reason }) => ({ id, reason })),
      expectedFailures: results.flatMap(({ id, expectedFailure: reason }) =>
        reason === undefined ? [] : { id, reason },
      ),
    }),
  };
}

/** The certificate of a run that recorded no settings must stay as it was, or it would no longer verify. */
const isDetailed = ({ runs }: Report): boolean => runs.some(({ settings }) => settings);

function profileSection(report: Report, profile: ProfileResult): object {
  const results = requirementsOf(report, profile);
  const scenarios = scenariosOf(report, profile);
  const details = {
    roleAbsent: lacksRole(report, profile) || undefined,
    hosts: hostsOf(scenarios).join(' and ') || undefined,
  };
  const at = (level: Level): RequirementResult[] => results.filter((result) => result.level === level);
  return {
    name: profileName(profile),
    dialect: profile.dialect,
    result: profile.result,
    claimed: profile.claimed,
    ...(isDetailed(report) && details),
    ...withoutEmpty({ clusters: clustersOf(scenarios), standIns: standInsOf(scenarios), timing: timingsOf(scenarios) }),
    core: levelSection(at('core'), profile.result === 'conformant'),
    extended: levelSection(at('extended'), true),
  };
}

function settingsSection({ level, settings }: RunSummary): object | undefined {
  if (!settings) return undefined;
  const { set = [], suites, ...others } = settings;
  const variables = set.map((setting): string[] => setting.split(/=(.*)/s, 2));
  return { level, set: Object.fromEntries(variables) as object, ...others, suites: suites && prefixed(suites) };
}

export function certificateOf(report: Report): Record<string, unknown> {
  const { target, runs, scenarios } = report;
  const claims = report.profiles.filter(({ claimed }) => claimed).map(profileName);
  return {
    kind: 'ConformanceReport',
    version: certificateVersion,
    date: runs.map(({ startedAt }) => startedAt).sort()[runs.length - 1],
    suiteVersion: report.suiteVersion,
    catalogueVersion: catalogueVersionOf(report),
    replacedSuites: report.replacedSuites,
    implementation: {
      name: target.name,
      ...target.identity,
      roles: target.roles,
      serviceAccounts: accountsOf(report.rights),
      digests: prefixed(target.digests),
    },
    ...withoutEmpty({ claims }),
    runs: runs.map((summary, index) => {
      const { startedAt, cluster, seed, shard } = summary;
      const first = scenarios.find(({ run }) => run === index);
      const settings = settingsSection(summary);
      return {
        startedAt,
        cluster: first?.cluster ?? { kind: cluster },
        seed,
        nodes: first?.limits.nodes,
        shard,
        settings,
      };
    }),
    profiles: report.profiles.map((profile) => profileSection(report, profile)),
    evidence: prefixed(report.digests),
  };
}

export function certificateYaml(report: Report): string {
  const hosts = hostsOf(report.scenarios).includes('fake') ? [fakeHostsNotice] : [];
  const heading = ['Verify with: nlc check FOLDER', digestCaveat, ...hosts, clockNotice(report)]
    .filter(Boolean)
    .map((line) => `# ${line}\n`)
    .join('');
  const body = stringify(certificateOf(report), { lineWidth: 0, aliasDuplicateObjects: false, version: '1.1' });
  return heading + body;
}
