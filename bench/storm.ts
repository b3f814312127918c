// The storm at three sizes, beside as many writes on a bare API server.
import pMap from 'p-map';
import { manyRequests } from '../helpers/kube/client.js';
import { nodes } from '../helpers/kube/kinds.js';
import type { Figure } from './support/figure.js';
import { stormRun, stormSizes } from './support/storm-run.js';
import { millisecondsOf } from './support/timing.js';
import type { Workbench } from './support/workbench.js';

/** Creates the Nodes and then patches them in turn, 16 at a time, with nobody watching. */
async function replaySeconds(bench: Workbench, size: number, writes: number): Promise<number> {
  const { client, stop } = await bench.bareControlPlane();
  const numbers = [...Array(writes).keys()];
  const nameOf = (write: number): string => `worker-${write % size}`;
  const ms = await millisecondsOf(async () => {
    await pMap(
      numbers.slice(0, size),
      (write) => client.create(nodes, { metadata: { name: nameOf(write) } }),
      manyRequests,
    );
    await pMap(
      numbers.slice(size),
      (write) => client.patch(nodes, nameOf(write), { metadata: { annotations: { write: String(write) } } }),
      manyRequests,
    );
  });
  await stop();
  return ms / 1000;
}

export async function* storm(bench: Workbench): AsyncIterable<Figure> {
  let msPerNodeBefore: number | undefined;
  for (const size of stormSizes) {
    const { seconds, harnessMegabytes, writes } = await stormRun(bench, size);
    const msPerNode = (seconds * 1000) / size;
    yield { what: `${size} nodes`, value: seconds, unit: 's' };
    yield { what: '  for each node', value: msPerNode, unit: 'ms' };
    if (msPerNodeBefore)
      yield { what: '  to the size before', value: msPerNode / msPerNodeBefore, unit: 'times', goal: { atMost: 1.5 } };
    const ratio = seconds / (await replaySeconds(bench, size, writes));
    yield { what: `  to a replay of its ${writes} writes`, value: ratio, unit: 'times', goal: { atMost: 3 } };
    yield { what: '  peak memory of the harness', value: harnessMegabytes, unit: 'MB', goal: { atMost: 1500 } };
    msPerNodeBefore = msPerNode;
  }
}
