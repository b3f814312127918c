import type { Report } from './report.js';
import { rightsLines } from './rights.js';
import { colourlessStory, doubtsOf } from './terminal/failure.js';
import { plain } from './terminal/text.js';
import {
  catalogueOf,
  clustersOf,
  coverageNotice,
  explained,
  having,
  profileName,
  remarkOnProfile,
  requirementsOf,
  tally,
  titleOf,
  unmetClaim,
} from './wording.js';

/** Also defuses what GitHub would turn into a link, a mention or a formula. */
export const markdownText = (value: string): string =>
  plain(value).replace(/[\\`*_[\]<>|&~$#@!]|:(?=\S)|(?<=www)\./gi, '\\$&');

export const markdownTable = (heading: string[], rows: string[][]): string =>
  [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

// An indented block has no fence that its text could close.
const indented = (block: string): string => block.replace(/^/gm, '    ');

export const signs = { pass: '✅', fail: '❌', inconclusive: '❓', skipped: '➖' };

export function markdownSummary(report: Report): string {
  const { profiles, requirements, scenarios, suiteVersion } = report;
  const failures = requirements.flatMap(({ findings }) => having(findings, 'fail').slice(0, 1));
  const doubts = doubtsOf(report);
  const profileRows = profiles.map((profile) => {
    const core = requirementsOf(report, profile).filter(({ level }) => level === 'core');
    return [
      `\`${profileName(profile)}\`${profile.dialect ? markdownText(` (dialect ${profile.dialect})`) : ''}`,
      [`**${profile.result}**`, remarkOnProfile(report, profile)].filter(Boolean).join(', '),
      tally(core),
    ];
  });
  const requirementRows = requirements.map((result) => [
    `${signs[result.verdict]} ${result.verdict}`,
    `\`${result.id}\``,
    result.level,
    markdownText(explained(result)),
    markdownText(result.clusters.join(', ')),
  ]);
  const blocks = [
    `## Node lifecycle conformance: ${markdownText(titleOf(report))}`,
    `${tally(requirements)}. Judged by ${markdownText([`nlc ${suiteVersion}`, catalogueOf(report), ...clustersOf(scenarios)].join(', '))}.`,
    coverageNotice(report),
    markdownTable(['Profile', 'Result', 'Core requirements'], profileRows),
    ...profiles.flatMap((profile) => unmetClaim(report, profile) ?? []).map(markdownText),
    ...rightsLines(report.rights).map(markdownText),
    failures.length > 0 && '### Failures',
    ...failures.map((failure) => indented(colourlessStory(report, failure))),
    doubts.length > 0 && '### Inconclusive',
    ...doubts.map((doubt) => indented(colourlessStory(report, doubt))),
    '### Requirements',
    markdownTable(['Verdict', 'Requirement', 'Level', 'Reason', 'Cluster'], requirementRows),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
