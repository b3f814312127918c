import { seconds } from '../helpers/history/narrate.js';
import { readRun } from '../helpers/history/saved-run.js';
import { buildReport, type Report } from '../reports/report.js';
import { summary, whereToLook } from '../reports/terminal/summary.js';
import { writeReports } from '../reports/write-reports.js';
import { requirements } from '../suites/catalogue.js';
import { warn } from './saved-run.js';

/** Judges what a run has saved, and writes its reports. */
export async function saveReports(folder: string): Promise<Report> {
  const runs = [readRun(folder, () => undefined)];
  const report = buildReport(requirements, runs);
  await writeReports(folder, report, runs, warn);
  return report;
}

/** Also prints the summary, and returns the exit code. */
export async function conclude(folder: string): Promise<number> {
  const report = await saveReports(folder);
  console.log(`\n${summary(report)}\n${whereToLook(folder)} (${seconds(performance.now())})`);
  return report.exitCode;
}
