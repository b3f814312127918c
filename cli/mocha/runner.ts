import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Mocha from 'mocha';
import { preloadRenderers } from '../../reports/write-reports.js';
import type { Job, Lab } from '../lab/lab.js';
import type { Order } from '../lab/messages.js';

// Mocha shares out files, not tests, so each scenario gets a spec file of its own.
function specFile(folder: string, { order, scenario }: Job, selected: string[]): string {
  const path = join(folder, `${order}-${scenario.replace('/', '-')}.spec.mjs`);
  const module = JSON.stringify(new URL('./job.js', import.meta.url));
  writeFileSync(
    path,
    `import { describeJob } from ${module};\ndescribeJob(...${JSON.stringify([order, scenario, selected])});\n`,
  );
  return path;
}

/** Runs the jobs in Mocha's parallel workers. Its own count of failures is not used: the histories decide. */
export async function runInMocha(lab: Lab, orders: Order[], jobs: Job[], allureResults: string): Promise<void> {
  const folder = lab.scratch.folder('specs');
  // The name of the user's machine does not belong in a report that is shared.
  process.env.ALLURE_HOST_NAME ??= 'nlc';
  const mocha = new Mocha({
    parallel: true,
    // With one job Mocha would run in this process. The lab lends only as many clusters as it has.
    jobs: Math.max(2, lab.jobs),
    require: [fileURLToPath(new URL('./hooks.js', import.meta.url))],
    reporter: createRequire(import.meta.url).resolve('allure-mocha'),
    reporterOptions: { resultsDir: allureResults },
  });
  for (const job of jobs) mocha.addFile(specFile(folder, job, orders[job.order]?.selected ?? []));
  // Once a scenario has ended, the boots are over and this process only waits.
  await new Promise((resolve) => mocha.run(resolve).once('suite end', preloadRenderers));
}
