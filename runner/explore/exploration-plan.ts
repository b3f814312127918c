// An exploration as a saved run, so that the one judge and the usual reports serve it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Role } from '../../helpers/history/events.js';
import { type Plan, scenarioFolder, writePlan } from '../../helpers/history/saved-run.js';
import { SetupError } from '../../helpers/system/setup-error.js';
import { type Requirement, suiteOf } from '../../helpers/verdicts/requirement.js';
import type { Workload } from '../../helpers/world/workload.js';
import type { Catalogue } from '../catalogue.js';
import { type Explorer, type SearchArea, undisturbedTrial } from './explorer.js';
import { shownAndAlike } from './failure-groups.js';
import { scheduleFile } from './schedule.js';
import { saveSchedule, type Trial } from './trial.js';

export const schedulePath = (folder: string, trial: string): string =>
  join(scenarioFolder(folder, trial), scheduleFile);

// A suite that has no workload is judged in those of its role.
const isAbout = (
  { workload, role }: Pick<SearchArea, 'workload' | 'role'>,
  requirement: Requirement,
  workloads: Workload[],
): boolean =>
  requirement.role === role &&
  [workload.name, undefined].includes(workloads.find(({ name }) => name === suiteOf(requirement.id))?.name) &&
  (requirement.kind === 'safety' || workload.owes[role]?.includes(requirement) === true);

export function areasFor({ workloads }: Catalogue, selected: Requirement[]): SearchArea[] {
  const areas = workloads.flatMap((workload) =>
    Object.entries(workload.owes).map(([role, [witness]]) => ({
      workload,
      role: role as Role,
      witness: selected.includes(witness) ? witness.id : undefined,
      points: 0,
      distinctPoints: 0,
      size: undefined,
      tried: 0,
      missed: 0,
    })),
  );
  const wanted = areas.filter((area) => selected.some((requirement) => isAbout(area, requirement, workloads)));
  if (wanted.length === 0)
    throw new SetupError('No workload can break what is selected. Select its whole suite, or judge it with nlc run.');
  return wanted;
}

/** Of the selected requirements, only those with `scenarios` can pass. */
export function planOfTrials(plan: Plan, scenarios: (id: string) => string[], skipped: string): Plan {
  const entries = Object.entries(plan.requirements).map(([id, entry]): [string, Plan['requirements'][string]] => {
    if (entry.skipped) return [id, { scenarios: [], skipped: entry.skipped }];
    return [id, scenarios(id).length > 0 ? { scenarios: scenarios(id) } : { scenarios: [], skipped, watched: true }];
  });
  return { ...plan, requirements: Object.fromEntries(entries), trials: {} };
}

export function explorationPlan(plan: Plan, areas: SearchArea[]): Plan {
  const witnesses = (id: string): string[] =>
    areas.filter(({ witness }) => witness === id).map((area) => undisturbedTrial(area).id);
  return planOfTrials(plan, witnesses, 'not broken in any trial, which is no proof');
}

/** Writes what is known so far, and returns the ids of the trials that it rests on. */
export function saveExploration(
  { workloads }: Catalogue,
  folder: string,
  plan: Plan,
  areas: SearchArea[],
  selected: Requirement[],
  { groups, undecided }: Pick<Explorer, 'groups' | 'undecided'>,
): string[] {
  const kept = new Map<string, { trial: Trial; breaks: string[]; doubts: Record<string, string> }>();
  const keep = (trial: Trial): { breaks: string[]; doubts: Record<string, string> } => {
    const entry = kept.get(trial.id) ?? { trial, breaks: [], doubts: {} };
    kept.set(trial.id, entry);
    return entry;
  };
  areas.map(undisturbedTrial).forEach(keep);
  for (const { trial, area, reason } of undecided)
    for (const { id } of selected.filter((requirement) => isAbout(area, requirement, workloads)))
      keep(trial).doubts[id] = reason;
  for (const group of groups.all) {
    const { shown } = shownAndAlike(group);
    if (shown) keep(shown.trial).breaks.push(group.requirement);
  }
  for (const { requirement, seen } of groups.all.filter(({ proof }) => !proof))
    for (const { trial, failure } of seen.filter(({ trial }) => kept.has(trial.id)))
      keep(trial).doubts[requirement] = `${failure.reason}, but no replay has shown it again`;

  const trials: Plan['trials'] = {};
  for (const [id, { trial, breaks, doubts }] of kept) {
    const proven = groups.all.filter(({ proof, seen }) => proof && seen.some((failed) => failed.trial.id === id));
    const confirmed = plan.settings?.clockRate ? proven.map(({ requirement }) => requirement) : undefined;
    trials[id] = { schedule: schedulePath(folder, id), doubts, confirmed };
    if (existsSync(scenarioFolder(folder, id)))
      saveSchedule(scenarioFolder(folder, id), { ...trial.schedule, breaks: breaks.length > 0 ? breaks : undefined });
  }
  writePlan(folder, { ...plan, trials });
  return [...kept.keys()];
}
