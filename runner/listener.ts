// How the runner tells a caller what is going on. It prints nothing itself.
import type { ChangeListener } from '../clusters/existing/provider.js';
import type { Plan } from '../helpers/history/saved-run.js';
import type { Finding } from '../helpers/verdicts/finding.js';
import type { Report } from '../reports/report.js';

export interface RunResult {
  /** Holds the histories and the reports. */
  folder: string;
  report: Report;
  /** That of `nlc run`. */
  exitCode: 0 | 1 | 3;
  interrupted: boolean;
  /** What a live run could not undo. */
  notUndone: string[];
}

/** What a live run would do to the cluster, under the flag that consents to it. */
export interface Effect {
  flag: string;
  given: boolean;
  lines: string[];
}

export interface RunListener extends ChangeListener {
  /** The input is sound, and nothing has been written yet. From here on, only the signal ends the run in good order. */
  planned?(plan: Plan, scenarios: number): void;
  /** The run is of one schedule, which these words describe. */
  replaying?(target: string, schedule: string): void;
  started?(scenario: string): void;
  waiting?(scenario: string, goal: string): void;
  failed?(failure: Finding): void;
  /** `findings` is absent when the scenario was called off, or its worker died. */
  finished?(scenario: string, findings: Finding[] | undefined): void;
  /** The reports are written. */
  concluded?(result: RunResult): void;
  /** Under `keep`, a scenario has failed and goes on running until the signal. */
  kept?(scenario: string, kubeconfigPath: string): void;
  /** A live run is about to check that each of these is consented to. */
  asksConsent?(effects: Effect[]): void;
  warn?(this: void, message: string): void;
}

/** The caller's side of any command. */
export interface Control<L = RunListener> {
  /** Ends the work early. What had run is still reported. */
  signal: AbortSignal;
  listener: L;
}
