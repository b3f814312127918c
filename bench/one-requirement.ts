// `nlc run --only`, with all reports.
import { costOfNlc } from './support/command.js';
import type { Figure } from './support/figure.js';
import { mediansOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

const requirement = 'drain/uncordon-ack-true';
const rounds = 3;

export async function* oneRequirement(bench: Workbench): AsyncIterable<Figure> {
  const bootSeconds = await bench.bootSeconds();
  const { run } = await mediansOf(rounds, {
    run: () => costOfNlc('run', `--only=${requirement}`, `--out=${bench.scratch.folder('one-requirement')}`),
  });
  yield { what: `nlc run --only ${requirement}`, value: run / 1000, unit: 's' };
  yield { what: '  to a bare boot', value: run / 1000 / bootSeconds, unit: 'times', goal: { atMost: 2.5 } };
}
