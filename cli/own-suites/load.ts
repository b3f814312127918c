import { resolve } from 'node:path';
import { SetupError } from '../../helpers/errors/setup-error.js';
import type { Suite } from '../../helpers/scenario/scenario.js';
import { extendCatalogue, suites } from '../../suites/catalogue.js';
import { importSuite } from './import-suite.js';
import { misfit } from './suite-fit.js';
import { assertIsSuite } from './suite-shape.js';
import { suitesVariable } from './variable.js';

/** Adds the files of `--suite` to the catalogue, here and in the workers that start later. */
export async function loadSuites(files: string[]): Promise<void> {
  // A file that is named twice gives the same object, and counts once.
  const loaded = new Map<Suite, string>();
  for (const file of files) {
    const exported = await importSuite(file);
    assertIsSuite(exported, file);
    loaded.set(exported, file);
  }
  for (const [suite, file] of loaded) {
    const problem = misfit(suite, [...suites, ...loaded.keys()]);
    if (problem) throw new SetupError(`${file}: ${problem}`);
  }
  extendCatalogue([...loaded.keys()]);
  process.env[suitesVariable] = JSON.stringify(files.map((file) => resolve(file)));
}
