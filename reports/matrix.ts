// Requirements by implementations.
import type { ProfileResult, RequirementResult } from '../helpers/verdicts/judge.js';
import type { Verdict } from '../helpers/verdicts/requirement.js';
import { implementationFolder, reportFiles } from './layout.js';
import { markdownTable, markdownText, signs } from './markdown.js';
import { profileAnchor } from './page/model.js';
import type { Report } from './report.js';
import {
  catalogueOf,
  clockRateOf,
  clustersOf,
  explained,
  fakeHostsNotice,
  profileName,
  remarkOn,
  remarkOnProfile,
  settingsOf,
  titleOf,
  unique,
} from './wording.js';

/** The last line of both files, by which nlc knows that it may replace them. */
export const matrixMarker = '<!-- Written by nlc report, as a matrix. -->';

export interface Cell {
  /** Absent where the run's catalogue lacks the row. */
  result?: Verdict | ProfileResult['result'];
  /** What the result must not be read without. */
  remark?: string;
  reason?: string;
  link?: string;
}

export interface MatrixRow {
  name: string;
  about?: string;
  cells: Cell[];
}

export interface Matrix {
  columns: { title: string; about: string; link: string }[];
  profiles: MatrixRow[];
  requirements: MatrixRow[];
}

const pageOf = (column: number): string => `${implementationFolder(column)}/${reportFiles.page}`;

const lacking = (report: Report): Cell => ({ remark: `not in its ${catalogueOf(report)}` });

function profileCell(report: Report, column: number, name: string): Cell {
  const profile = report.profiles.find((one) => profileName(one) === name);
  if (!profile) return lacking(report);
  const { dialect } = profile;
  const remark = [dialect && `dialect ${dialect}`, remarkOnProfile(report, profile)].filter(Boolean).join(', ');
  return { result: profile.result, remark, link: `${pageOf(column)}#${profileAnchor(profile)}` };
}

function requirementCell(report: Report, column: number, id: string): Cell {
  const result = report.requirements.find((one) => one.id === id);
  if (!result) return lacking(report);
  const { verdict, failedAsExpected } = result;
  const remark = failedAsExpected ? 'expected' : verdict === 'pass' ? remarkOn(result) : undefined;
  return { result: verdict, remark, reason: explained(result), link: `${pageOf(column)}#${id}` };
}

/** `sources` are the folders that the user named. They tell two runs of one implementation apart. */
export function buildMatrix(reports: Report[], sources: string[]): Matrix {
  const titles = reports.map(titleOf);
  const columns = reports.map((report, column) => {
    const title = titleOf(report);
    const { dialect } = report.target;
    const about = [
      dialect && `dialect ${dialect}`,
      ...settingsOf(report),
      clockRateOf(report),
      catalogueOf(report),
      ...clustersOf(report.scenarios),
    ];
    return {
      title: titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title} (${sources[column]})`,
      about: about.filter(Boolean).join(', '),
      link: pageOf(column),
    };
  });
  const all = reports.flatMap((report) => report.requirements);
  const suites = unique(all.map(({ suite }) => suite));
  const isJudged = (test: (result: RequirementResult) => boolean): boolean =>
    all.some((result) => test(result) && !result.unselected);
  const profiles = unique(reports.flatMap((report) => report.profiles.map(profileName)))
    .filter((name) => isJudged((result) => profileName(result) === name))
    .map((name) => ({ name, cells: reports.map((report, column) => profileCell(report, column, name)) }));
  const requirements = [...new Map(all.map((result) => [result.id, result])).values()]
    .filter(({ id }) => isJudged((result) => result.id === id))
    .sort((a, b) => suites.indexOf(a.suite) - suites.indexOf(b.suite))
    .map(({ id, level, promise }) => ({
      name: id,
      about: level === 'core' ? promise : `Extended. ${promise}`,
      cells: reports.map((report, column) => requirementCell(report, column, id)),
    }));
  return { columns, profiles, requirements };
}

export function matrixMarkdown({ columns, profiles, requirements }: Matrix): string {
  const cell = ({ result, remark, link }: Cell): string => {
    const sign = result && result in signs ? `${signs[result as Verdict]} ` : '';
    return [link && `[${sign}${result}](${link})`, remark && markdownText(link ? `(${remark})` : remark)]
      .filter(Boolean)
      .join(' ');
  };
  const table = markdownTable(
    ['Profile or requirement', ...columns.map(({ title, link }) => `[${markdownText(title)}](${link})`)],
    [
      ['Judged with', ...columns.map(({ about }) => markdownText(about))],
      ...profiles.map(({ name, cells }) => [`**\`${name}\`**`, ...cells.map(cell)]),
      ...requirements.map(({ name, cells }) => [`\`${name}\``, ...cells.map(cell)]),
    ],
  );
  return `${['## Node lifecycle conformance', table, fakeHostsNotice, matrixMarker].join('\n\n')}\n`;
}
