import { succeeded } from '../../helpers/history/history.js';
import { readRun } from '../../helpers/history/saved-run.js';
import { isWrite } from '../../helpers/kube/request-info.js';
import { storm } from '../../suites/drain/scenarios/storm.js';
import { costOfNlc } from './command.js';
import type { Workbench } from './workbench.js';

export const stormSizes = [50, 500, 5000];

export interface StormRun {
  folder: string;
  /** The scenario alone, without the boot and the reports. */
  seconds: number;
  harnessMegabytes: number;
  events: number;
  writes: number;
}

async function play({ scratch }: Workbench, nodes: number): Promise<StormRun> {
  const folder = scratch.folder('storm');
  const { harnessMegabytes } = await costOfNlc(
    'run',
    `--only=${storm.id}`,
    `--nodes=${nodes}`,
    '--seed=1',
    `--out=${folder}`,
  );
  const history = readRun(folder, console.error).histories.get(storm.id);
  if (!history) throw new Error('the storm did not run');
  const writes = history.of('request').filter((request) => isWrite(request.verb) && succeeded(request)).length;
  return { folder, seconds: history.durationMs / 1000, harnessMegabytes, events: history.events.length, writes };
}

const played = new Map<number, StormRun>();

/** `nlc run` on the storm alone. Each size is played once. */
export async function stormRun(bench: Workbench, nodes: number): Promise<StormRun> {
  const run = played.get(nodes) ?? (await play(bench, nodes));
  played.set(nodes, run);
  return run;
}
