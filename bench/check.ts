// `nlc check` on the storm's histories, and the memory of `nlc report` on the longest.
import { execaNode } from 'execa';
import { packageRoot } from '../helpers/system/package.js';
import { costOfNlc } from './support/command.js';
import type { Figure } from './support/figure.js';
import { stormRun, stormSizes } from './support/storm-run.js';
import { mediansOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

const rounds = 5;

/** As the process tells it when it exits, since a sample each second would miss the peak of so short a command. */
async function peakOf(...args: string[]): Promise<number> {
  const tell = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
  const { stderr } = await execaNode('bin/nlc.js', args, {
    cwd: packageRoot,
    nodeOptions: ['--import', tell],
    ipc: false,
  });
  return Number(stderr.split('\n').at(-1)) / 1024;
}

export async function* check(bench: Workbench): AsyncIterable<Figure> {
  let shortest: { events: number; ms: number } | undefined;
  for (const size of stormSizes) {
    const { folder, events } = await stormRun(bench, size);
    const { ms } = await mediansOf(rounds, { ms: () => costOfNlc('check', folder) });
    yield { what: `${events} events`, value: ms / 1000, unit: 's' };
    // The difference leaves out the command's start. If the cost is linear, this rate does not fall with the length.
    if (shortest) {
      const value = ((events - shortest.events) / (ms - shortest.ms)) * 1000;
      yield { what: '  beyond the shortest history', value, unit: 'events/s', goal: { atLeast: 50_000 } };
    }
    shortest ??= { events, ms };
  }
  const { folder } = await stormRun(bench, Math.max(...stormSizes));
  const [checking, reporting] = [await peakOf('check', folder), await peakOf('report', folder)];
  yield { what: 'nlc report on the longest', value: reporting, unit: 'MB' };
  yield { what: '  against nlc check', value: reporting / checking, unit: 'times', goal: { atMost: 2 } };
}
