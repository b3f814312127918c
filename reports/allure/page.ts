import { cpSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AllureReport, resolveConfig } from '@allurereport/core';
import { catalogueVersionOf, type SavedRun } from '../../helpers/history/saved-run.js';
import { removeTree } from '../../helpers/system/scratch.js';
import type { Report } from '../report.js';
import { writeAllureResults } from './write-results.js';

/** Allure has no switch for its analytics tag. */
function withoutAnalytics(html: string): string {
  const stripped = html.replace(
    /<script async src="https:\/\/www\.googletagmanager\.com[^>]*><\/script>\s*<script>[^<]*<\/script>/,
    '',
  );
  if (stripped.includes('googletagmanager')) throw new Error("Allure's analytics tag has changed, and was not removed");
  return stripped;
}

/** The app stands before its data. On a slow machine it would start first, and look for that data in other files. */
const dataFirst = (html: string): string => html.replace(/<script +src="data:/, '<script defer src="data:');

/** The page of what allure-mocha writes. That is also added to the folder `keepIn`, if one is given. */
export async function allureHtml(report: Report, runs: readonly SavedRun[], keepIn?: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'nlc-allure-'));
  const [input, output] = [join(folder, 'results'), join(folder, 'report')];
  try {
    await writeAllureResults({ report, runs }, input);
    if (keepIn !== undefined) cpSync(input, keepIn, { recursive: true });
    const config = await resolveConfig({
      // Not the target's name: Allure puts it into a script unescaped.
      name: `Node lifecycle conformance, catalogue ${catalogueVersionOf(report)}`,
      output,
      plugins: { awesome: { options: { singleFile: true, groupBy: ['parentSuite', 'suite'] } } },
    });
    const allure = new AllureReport({ ...config, plugins: config.plugins?.filter(({ id }) => id === 'awesome') });
    await allure.start();
    await allure.readDirectory(input);
    await allure.done();
    return dataFirst(withoutAnalytics(readFileSync(join(output, 'index.html'), 'utf8')));
  } finally {
    removeTree(folder);
  }
}
