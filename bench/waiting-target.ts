// A full run of a target that mostly waits, beside its longest scenario.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportFiles } from '../reports/layout.js';
import type { Report } from '../reports/report.js';
import { costOfNlc, profileOf } from './support/command.js';
import type { Figure } from './support/figure.js';
import type { Workbench } from './support/workbench.js';

export async function* waitingTarget({ scratch }: Workbench): AsyncIterable<Figure> {
  const out = scratch.folder('waiting-target');
  const cost = await costOfNlc('run', '--target=reference-slow', '--level=extended', `--out=${out}`);
  const { scenarios } = JSON.parse(readFileSync(join(out, reportFiles.json), 'utf8')) as Report;
  const lengths = scenarios.map(({ durationMs }) => durationMs / 1000);
  const longest = Math.max(...lengths);
  yield { what: 'nlc run --target reference-slow', value: cost.seconds, unit: 's' };
  yield { what: '  its scenarios, one after another', value: lengths.reduce((sum, one) => sum + one), unit: 's' };
  yield { what: '  its longest scenario', value: longest, unit: 's' };
  yield { what: '  the run, to that', value: cost.seconds / longest, unit: 'times', goal: { atMost: 1.5 } };
  yield { what: '  peak memory of all processes', value: cost.megabytes, unit: 'MB' };
  yield* profileOf(cost);
}
