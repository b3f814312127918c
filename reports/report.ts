import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Header } from '../helpers/history/events.js';
import type { Plan, SavedRun } from '../helpers/history/saved-run.js';
import { unfiredFaults } from '../helpers/verdicts/finding.js';
import { judge, type Judgement } from '../helpers/verdicts/judge.js';
import type { Requirement } from '../helpers/verdicts/requirement.js';

export const reportFile = 'report.json';

export interface ScenarioSummary extends Pick<Header, 'cluster' | 'roles' | 'timing'> {
  id: string;
  title: string;
  durationMs: number;
  incomplete?: string;
  /** Faults on a mechanism that the target does not use. */
  faultsNotFired: string[];
}

export interface Report
  extends Judgement, Pick<Plan, 'suiteVersion' | 'startedAt' | 'seed' | 'again' | 'target' | 'level'> {
  version: 1;
  scenarios: ScenarioSummary[];
}

export function buildReport(catalogue: readonly Requirement[], { plan, histories }: SavedRun): Report {
  const { suiteVersion, startedAt, seed, again, target, level } = plan;
  const scenarios = [...histories.values()].map((history) => {
    const { scenario, cluster, roles, timing } = history.header;
    const { durationMs, incomplete } = history;
    return {
      id: scenario.id,
      title: scenario.title,
      durationMs,
      incomplete,
      cluster,
      roles,
      timing,
      faultsNotFired: unfiredFaults(history, true),
    };
  });
  return {
    version: 1,
    suiteVersion,
    startedAt,
    seed,
    again,
    target,
    level,
    ...judge(catalogue, plan, histories),
    scenarios,
  };
}

export function writeReport(folder: string, report: Report): void {
  writeFileSync(join(folder, reportFile), `${JSON.stringify(report, null, 2)}\n`);
}
