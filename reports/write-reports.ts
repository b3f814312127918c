import { join } from 'node:path';
import { type SavedRun, sha256 } from '../helpers/history/saved-run.js';
import { removeFile } from '../helpers/system/disk.js';
import { messageOf } from '../helpers/system/setup-error.js';
import { reportFiles } from './layout.js';
import { replaceFile, type Report, writeReport } from './report.js';

type Render = (report: Report, runs: readonly SavedRun[], allureResults?: string) => string | Promise<string>;

// Loaded on demand, so that they do not delay the start of a run.
const renderers: Record<string, () => Promise<Render>> = {
  [reportFiles.certificate]: async () => (await import('./certificate.js')).certificateYaml,
  [reportFiles.badge]: async () => (await import('./badge.js')).badgeSvg,
  [reportFiles.junit]: async () => (await import('./junit.js')).junitXml,
  [reportFiles.markdown]: async () => (await import('./markdown.js')).markdownSummary,
  [reportFiles.page]: async () => (await import('./page/page.js')).pageHtml,
  [reportFiles.allure]: async () => (await import('./allure/page.js')).allureHtml,
};

/** For a process that has time to spare. What fails to load is reported when it is needed. */
export function preloadRenderers(): void {
  for (const load of Object.values(renderers)) load().catch(() => undefined);
}

/** A report that cannot be made costs a warning, and neither the verdicts nor the other reports. */
export async function writeReports(
  folder: string,
  report: Report,
  runs: readonly SavedRun[],
  warn: (message: string) => void,
  /** Where allure-mocha's results are kept, if anywhere. */
  allureResults?: string,
  /** The names of reports that are not wanted. */
  leftOut: string[] = [],
): Promise<void> {
  for (const file of Object.keys(renderers)) removeFile(join(folder, file));
  writeReport(folder, report);
  const reports: Record<string, string> = {};
  for (const [file, load] of Object.entries(renderers).filter(([name]) => !leftOut.includes(name))) {
    try {
      const content = await (await load())(report, runs, allureResults);
      replaceFile(join(folder, file), content);
      reports[file] = sha256(content);
    } catch (error) {
      warn(`${file} could not be written: ${messageOf(error)}`);
    }
  }
  writeReport(folder, { ...report, reports });
}
