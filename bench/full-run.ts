// A warm `npm start`: all suites, and all reports.
import { builtInCatalogue } from '../runner/catalogue.js';
import { costOf, profileOf } from './support/command.js';
import type { Figure } from './support/figure.js';
import type { Workbench } from './support/workbench.js';

export async function* fullRun(bench: Workbench): AsyncIterable<Figure> {
  const bootSeconds = await bench.bootSeconds();
  const cost = await costOf('npm', 'start', '--', `--out=${bench.scratch.folder('full-run')}`);
  const boots = cost.seconds / builtInCatalogue.scenarios.length / bootSeconds;
  yield { what: 'npm start', value: cost.seconds, unit: 's' };
  yield { what: '  for each scenario, to a bare boot', value: boots, unit: 'times', goal: { atMost: 0.4 } };
  yield { what: '  peak memory of all processes', value: cost.megabytes, unit: 'MB', goal: { atMost: 2000 } };
  yield* profileOf(cost);
}
