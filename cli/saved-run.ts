import { readRun } from '../helpers/history/saved-run.js';
import { buildReport, type Report } from '../reports/report.js';
import { plain } from '../reports/terminal/text.js';
import { requirements } from '../suites/catalogue.js';

export function judgeSavedRun(folder: string): Report {
  return buildReport(
    requirements,
    readRun(folder, (warning) => console.error(`warning: ${plain(warning)}`)),
  );
}
