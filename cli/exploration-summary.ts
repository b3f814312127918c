// What an exploration tells on the terminal.
import { counted } from '../helpers/verdicts/requirement.js';
import { mark, paint, plain } from '../reports/terminal/text.js';
import { schedulePath } from '../runner/explore/exploration-plan.js';
import type { Explorer, SearchArea } from '../runner/explore/explorer.js';
import { type FailureGroup, shownAndAlike } from '../runner/explore/failure-groups.js';
import { describeSchedule } from '../runner/explore/schedule.js';

const mostShown = 5;
const sum = (areas: SearchArea[], count: (area: SearchArea) => number): number =>
  areas.reduce((all, area) => all + count(area), 0);

function coverage(areas: SearchArea[]): string {
  const [tried, size] = [sum(areas, (area) => area.tried), sum(areas, (area) => area.size ?? 0)];
  const missed = sum(areas, (area) => area.missed);
  const unknown = areas.filter((area) => area.size === undefined).length;
  return [
    `${tried} of ${counted(size, 'schedule')} tried${size > 0 ? ` (${Math.floor((100 * tried) / size)}%)` : ''}`,
    ...(missed > 0 ? [`${missed} whose point never came`] : []),
    ...(unknown > 0 ? [`${counted(unknown, 'workload')} not mapped`] : []),
  ].join(', ');
}

export function statusLine(areas: SearchArea[], { groups }: Explorer): string {
  return `${coverage(areas)}; ${counted(groups.all.filter(({ proof }) => proof).length, 'finding')}`;
}

function areaLine(area: SearchArea): string {
  const { workload, role, points, distinctPoints, size } = area;
  const state =
    size === undefined
      ? 'not mapped: its undisturbed run did not get through'
      : `${coverage([area])}, at ${distinctPoints} distinct points of ${points}`;
  return `  ${`${workload.name}:${role}`.padEnd(17)} ${state}`;
}

function groupLines(folder: string, group: FailureGroup): string[] {
  const { requirement, proof } = group;
  const { shown, alike } = shownAndAlike(group);
  if (!shown) return [];
  const details = [
    `by: ${describeSchedule(shown.trial.schedule)}`,
    ...alike.slice(0, mostShown).map(({ trial }) => `twin: ${describeSchedule(trial.schedule)}`),
    ...(alike.length > mostShown ? [`and ${counted(alike.length - mostShown, 'more twin')}`] : []),
  ];
  return [
    `${mark(proof ? 'fail' : 'inconclusive')} ${requirement}  ${plain(shown.failure.reason)}${proof ? '' : ' (not confirmed)'}`,
    ...details.map((line) => paint('dim', `    ${plain(line)}`)),
    `    ${plain(schedulePath(folder, shown.trial.id))}`,
  ];
}

export function explorationSummary(folder: string, areas: SearchArea[], explorer: Explorer): string {
  return [
    ...explorer.groups.all.flatMap((group) => groupLines(folder, group)),
    ...explorer.undecided.map(
      ({ trial, reason }) => `${mark('inconclusive')} ${plain(`${describeSchedule(trial.schedule)}: ${reason}`)}`,
    ),
    `Explored: ${statusLine(areas, explorer)}`,
    ...areas.map(areaLine),
  ].join('\n');
}
