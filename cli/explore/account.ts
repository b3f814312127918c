// What an exploration tells, on the terminal and in exploration.json.
import type { Area, Explorer } from '../../helpers/explore/explorer.js';
import { describeSchedule } from '../../helpers/explore/schedule.js';
import { shownAndTwins, type Suspicion } from '../../helpers/explore/suspicions.js';
import { counted } from '../../helpers/verdicts/requirement.js';
import { mark, paint, plain } from '../../reports/terminal/text.js';
import { schedulePath } from './exploration-plan.js';

const shownTwins = 5;
const sum = (areas: Area[], count: (area: Area) => number): number => areas.reduce((all, area) => all + count(area), 0);

function coverage(areas: Area[]): string {
  const [tried, size] = [sum(areas, (area) => area.tried), sum(areas, (area) => area.size ?? 0)];
  const missed = sum(areas, (area) => area.missed);
  const unknown = areas.filter((area) => area.size === undefined).length;
  return [
    `${tried} of ${counted(size, 'schedule')} tried${size > 0 ? ` (${Math.floor((100 * tried) / size)}%)` : ''}`,
    ...(missed > 0 ? [`${missed} whose point never came`] : []),
    ...(unknown > 0 ? [`${counted(unknown, 'workload')} not mapped`] : []),
  ].join(', ');
}

export function statusLine(areas: Area[], { suspicions }: Explorer): string {
  return `${coverage(areas)}; ${counted(suspicions.all.filter(({ proof }) => proof).length, 'finding')}`;
}

function areaLine(area: Area): string {
  const { workload, role, points, distinctPoints, size } = area;
  const state =
    size === undefined
      ? 'not mapped: its undisturbed run did not get through'
      : `${coverage([area])}, at ${distinctPoints} distinct points of ${points}`;
  return `  ${`${workload.name}:${role}`.padEnd(17)} ${state}`;
}

function suspicionLines(folder: string, suspicion: Suspicion): string[] {
  const { requirement, proof } = suspicion;
  const { shown, twins } = shownAndTwins(suspicion);
  if (!shown) return [];
  const details = [
    `by: ${describeSchedule(shown.trial.schedule)}`,
    ...twins.slice(0, shownTwins).map(({ trial }) => `twin: ${describeSchedule(trial.schedule)}`),
    ...(twins.length > shownTwins ? [`and ${counted(twins.length - shownTwins, 'more twin')}`] : []),
  ];
  return [
    `${mark(proof ? 'fail' : 'inconclusive')} ${requirement}  ${plain(shown.failure.reason)}${proof ? '' : ' (not confirmed)'}`,
    ...details.map((line) => paint('dim', `    ${plain(line)}`)),
    `    ${plain(schedulePath(folder, shown.trial.id))}`,
  ];
}

export function account(folder: string, areas: Area[], explorer: Explorer): string {
  return [
    ...explorer.suspicions.all.flatMap((suspicion) => suspicionLines(folder, suspicion)),
    ...explorer.undecided.map(
      ({ trial, reason }) => `${mark('inconclusive')} ${plain(`${describeSchedule(trial.schedule)}: ${reason}`)}`,
    ),
    `Explored: ${statusLine(areas, explorer)}`,
    ...areas.map(areaLine),
  ].join('\n');
}

export function accountJson(folder: string, areas: Area[], { suspicions }: Explorer): string {
  const coverageOf = ({ workload, role, points, distinctPoints, size, tried, missed }: Area): object => ({
    workload: workload.name,
    role,
    points,
    distinctPoints,
    schedules: size,
    tried,
    missed,
  });
  const findingOf = (suspicion: Suspicion): object | [] => {
    const { shown, twins } = shownAndTwins(suspicion);
    if (!shown) return [];
    return {
      requirement: suspicion.requirement,
      reason: shown.failure.reason,
      confirmed: suspicion.proof !== undefined,
      file: schedulePath(folder, shown.trial.id),
      schedule: shown.trial.schedule,
      twins: twins.map(({ trial }) => trial.schedule),
    };
  };
  const content = { version: 1, coverage: areas.map(coverageOf), findings: suspicions.all.flatMap(findingOf) };
  return `${JSON.stringify(content, null, 2)}\n`;
}
