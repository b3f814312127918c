// One round of `nlc dev`: a run on a pool that is there already.
import { relative } from 'node:path';
import type { StreamLine } from '../../helpers/harness/commentary.js';
import type { Role } from '../../helpers/history/events.js';
import type { Plan } from '../../helpers/history/saved-run.js';
import { reportFiles } from '../../reports/layout.js';
import { buildReport, type Report } from '../../reports/report.js';
import { writeReports } from '../../reports/write-reports.js';
import type { Catalogue } from '../catalogue.js';
import type { TargetRun } from '../jobs/job.js';
import type { RunListener } from '../listener.js';
import { scenariosToRun } from '../plan.js';
import { playScenarios } from '../play-scenarios.js';
import type { WorkerPool } from '../pool/pool.js';
import { beginResults } from '../results/folder.js';
import { readRuns } from '../results/read.js';
import type { ManualListener, ManualRoles } from './manual-roles.js';

export interface DevListener extends RunListener, ManualListener {
  /** The input is sound, and these paths are watched. From here on, only the signal ends the session in good order. */
  began?(watched: string[]): void;
  streamed?(lines: StreamLine[]): void;
  /** Comes before the reports are written. */
  judged?(report: Report, folder: string): void;
  /** The target as it is now cannot be played. */
  refused?(message: string): void;
  /** Nothing is left to do until the next change. */
  idle?(): void;
  /** A round follows. `file` has changed, unless the user asked for it. */
  again?(file: string | undefined): void;
  /** Resolves when the user asks for another round, or at the signal. */
  askedAgain?(signal: AbortSignal): Promise<void>;
}

export interface Round {
  plan: Plan;
  run: TargetRun;
}

export class RoundPlayer {
  /** A first start takes time from every round, so a role has to survive it only once. */
  private readonly proven = new Set<Role>();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly manual: ManualRoles,
    private readonly listener: DevListener,
  ) {}

  /** Returns the exit code that `nlc run` would give, or undefined if the signal came first. */
  async play(pool: WorkerPool, { plan, run }: Round, signal: AbortSignal): Promise<number | undefined> {
    const { catalogue, manual, listener } = this;
    const scenarios = scenariosToRun(catalogue, plan);
    listener.planned?.(plan, scenarios.length);
    const folder = beginResults(relative('.', run.folder) || '.', plan);
    for (const role of new Set(plan.settings?.noDeadlines ? [] : scenarios.map((scenario) => scenario.role)))
      if (!this.proven.has(role) && (await pool.play({ type: 'first-start', role, run, selected: [] }, { signal })))
        this.proven.add(role);
    await playScenarios(pool, run, catalogue, plan, listener, {
      signal,
      session: { manual, streamed: (lines) => listener.streamed?.(lines) },
    });
    if (signal.aborted) return undefined;
    const runs = readRuns(folder, catalogue);
    const report = buildReport(catalogue.requirements, runs);
    listener.judged?.(report, folder);
    // Allure's page alone takes longer than a short scenario.
    await writeReports(folder, report, runs, (message) => listener.warn?.(message), undefined, [reportFiles.allure]);
    return report.exitCode;
  }
}
