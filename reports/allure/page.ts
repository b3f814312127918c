import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AllureReport, resolveConfig } from '@allurereport/core';
import type { SavedRun } from '../../helpers/history/saved-run.js';
import { removeTree } from '../../helpers/system/scratch.js';
import type { Report } from '../report.js';
import { allureResults } from './results.js';

/** Allure has no switch for its analytics tag. */
function withoutAnalytics(html: string): string {
  const stripped = html.replace(
    /<script async src="https:\/\/www\.googletagmanager\.com[^>]*><\/script>\s*<script>[^<]*<\/script>/,
    '',
  );
  if (stripped.includes('googletagmanager')) throw new Error("Allure's analytics tag has changed, and was not removed");
  return stripped;
}

export async function allureHtml(report: Report, runs: readonly SavedRun[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'nlc-allure-'));
  const [input, output] = [join(folder, 'results'), join(folder, 'report')];
  try {
    mkdirSync(input);
    for (const [name, content] of allureResults(report, runs)) writeFileSync(join(input, name), content);
    const config = await resolveConfig({
      // Not the target's name: Allure puts it into a script unescaped.
      name: 'Node lifecycle conformance',
      output,
      plugins: { awesome: { options: { singleFile: true, groupBy: ['parentSuite', 'suite'] } } },
    });
    const allure = new AllureReport({ ...config, plugins: config.plugins?.filter(({ id }) => id === 'awesome') });
    await allure.start();
    await allure.readDirectory(input);
    await allure.done();
    return withoutAnalytics(readFileSync(join(output, 'index.html'), 'utf8'));
  } finally {
    removeTree(folder);
  }
}
