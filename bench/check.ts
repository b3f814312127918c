// `nlc check` on the storm's histories.
import { costOfNlc } from './support/command.js';
import type { Figure } from './support/figure.js';
import { stormRun, stormSizes } from './support/storm-run.js';
import { mediansOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

const rounds = 5;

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
}
