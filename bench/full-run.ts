// A warm `npm start`: all suites, and all reports.
import { costOf } from './support/command.js';
import type { Figure } from './support/figure.js';
import type { Workbench } from './support/workbench.js';

export async function* fullRun(bench: Workbench): AsyncIterable<Figure> {
  const bootSeconds = await bench.bootSeconds();
  const { seconds, megabytes } = await costOf('npm', 'start', '--', `--out=${bench.scratch.folder('full-run')}`);
  yield { what: 'npm start', value: seconds, unit: 's', goal: { atMost: 60 } };
  yield { what: '  to a bare boot', value: seconds / bootSeconds, unit: 'times', goal: { atMost: 15 } };
  yield { what: '  peak memory of all processes', value: megabytes, unit: 'MB', goal: { atMost: 2000 } };
}
