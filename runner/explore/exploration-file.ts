import { schedulePath } from './exploration-plan.js';
import type { Explorer, SearchArea } from './explorer.js';
import { type FailureGroup, shownAndAlike } from './failure-groups.js';

export function explorationJson(folder: string, areas: SearchArea[], { groups }: Explorer): string {
  const coverageOf = ({ workload, role, points, distinctPoints, size, tried, missed }: SearchArea): object => ({
    workload: workload.name,
    role,
    points,
    distinctPoints,
    schedules: size,
    tried,
    missed,
  });
  const findingOf = (group: FailureGroup): object | [] => {
    const { shown, alike } = shownAndAlike(group);
    if (!shown) return [];
    return {
      requirement: group.requirement,
      reason: shown.failure.reason,
      confirmed: group.proof !== undefined,
      file: schedulePath(folder, shown.trial.id),
      schedule: shown.trial.schedule,
      twins: alike.map(({ trial }) => trial.schedule),
    };
  };
  const content = { version: 1, coverage: areas.map(coverageOf), findings: groups.all.flatMap(findingOf) };
  return `${JSON.stringify(content, null, 2)}\n`;
}
