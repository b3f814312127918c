// `nlc dev` on a warm cluster: from saving the target file to the verdict of one short scenario.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../helpers/system/package.js';
import type { Report } from '../reports/report.js';
import type { Figure } from './support/figure.js';
import { median, millisecondsOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

const scenario = 'drain/uncordon-times-out-before-it-commits';
const rounds = 5;

export async function* devLoop(bench: Workbench): AsyncIterable<Figure> {
  const bootSeconds = await bench.bootSeconds();
  const cwd = bench.scratch.folder('dev-loop');
  const save = (round: number): void =>
    writeFileSync(join(cwd, 'nlc.yaml'), `version: 1\nname: round-${round}\nextends: reference\n`);
  save(0);
  const args = [join(packageRoot, 'bin/nlc.js'), 'dev', '--target=nlc.yaml', `--only=${scenario}`, '--out=out'];
  const dev = execa(process.execPath, args, { cwd, stderr: 'inherit', reject: false });
  const lines = dev.iterable();
  const untilPrinted = async (start: string): Promise<void> => {
    for (let next = await lines.next(); !next.done; next = await lines.next()) if (next.value.startsWith(start)) return;
    throw new Error(`nlc dev ended before it printed "${start}"`);
  };

  const samples: { whole: number; own: number }[] = [];
  try {
    await untilPrinted('Waiting for a change');
    for (let round = 1; round <= rounds; round++) {
      save(round);
      const whole = await millisecondsOf(() => untilPrinted('Requirements: '));
      await untilPrinted('Waiting for a change');
      const { target, exitCode, scenarios } = JSON.parse(readFileSync(join(cwd, 'out/report.json'), 'utf8')) as Report;
      if (exitCode !== 0 || target.name !== `round-${round}`) throw new Error(`round ${round} did not pass`);
      samples.push({ whole: whole / 1000, own: (scenarios[0]?.durationMs ?? NaN) / 1000 });
    }
  } finally {
    dev.kill('SIGINT');
    await dev;
  }
  const beyond = median(samples.map(({ whole, own }) => whole - own));
  yield {
    what: 'from saving the target file to the verdict',
    value: median(samples.map(({ whole }) => whole)),
    unit: 's',
  };
  yield { what: '  the scenario itself', value: median(samples.map(({ own }) => own)), unit: 's' };
  yield { what: '  beyond the scenario', value: beyond, unit: 's' };
  yield { what: '  that, to a bare boot', value: beyond / bootSeconds, unit: 'times', goal: { atMost: 1 } };
}
