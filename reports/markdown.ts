import type { Report } from './report.js';
import { colourlessStory } from './terminal/failure.js';
import { plain } from './terminal/text.js';
import {
  catalogueOf,
  clustersOf,
  coverageNotice,
  explained,
  having,
  profileName,
  requirementsOf,
  tally,
  titleOf,
} from './wording.js';

/** Also defuses what GitHub would turn into a link, a mention or a formula. */
const text = (value: string): string => plain(value).replace(/[\\`*_[\]<>|&~$#@!]|:(?=\S)|(?<=www)\./gi, '\\$&');

const table = (heading: string[], rows: string[][]): string =>
  [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

// An indented block has no fence that its text could close.
const indented = (block: string): string => block.replace(/^/gm, '    ');

const signs = { pass: '✅', fail: '❌', inconclusive: '❓', skipped: '➖' };

export function markdownSummary(report: Report): string {
  const { profiles, requirements, scenarios, suiteVersion } = report;
  const failures = requirements.flatMap(({ findings }) => having(findings, 'fail').slice(0, 1));
  const profileRows = profiles.map((profile) => {
    const core = requirementsOf(report, profile).filter(({ level }) => level === 'core');
    return [`\`${profileName(profile)}\``, `**${profile.result}**`, tally(core)];
  });
  const requirementRows = requirements.map((result) => [
    `${signs[result.verdict]} ${result.verdict}`,
    `\`${result.id}\``,
    result.level,
    text(explained(result)),
    text(result.clusters.join(', ')),
  ]);
  const blocks = [
    `## Node lifecycle conformance: ${text(titleOf(report))}`,
    `${tally(requirements)}. Judged by ${text([`nlc ${suiteVersion}`, catalogueOf(report), ...clustersOf(scenarios)].join(', '))}.`,
    coverageNotice(report),
    table(['Profile', 'Result', 'Core requirements'], profileRows),
    failures.length > 0 && '### Failures',
    ...failures.map((failure) => indented(colourlessStory(report, failure))),
    '### Requirements',
    table(['Verdict', 'Requirement', 'Level', 'Reason', 'Cluster'], requirementRows),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
