import { fileSpec, image } from '../../helpers/world/baseline.js';
import { moves, workload } from '../../helpers/world/workload.js';
import { oneReboot } from './requirements/one-reboot.js';
import { recovers } from './requirements/recovers.js';

/** One change rolls over four workers, two at a time, or over one host. */
export const rollout = workload({
  name: 'drain',
  owes: { controller: [recovers], daemon: [oneReboot] },
  moves,
  async prepare({ role, workers, fleet }) {
    const nodes = role === 'daemon' ? [(await fleet.addHost()).node] : await workers.addNodes(4);
    await Promise.all(nodes.flatMap((node) => [node.addPod(), node.addPod('daemonset')]));
    await workers.setMaxUnavailable('70%');
    await (role === 'daemon' ? fleet.untilAtRest() : workers.untilCounted());
  },
  steps: [
    {
      name: 'rollout',
      async run({ workers, untilUpdated }) {
        const files = fileSpec('/etc/nlc/changed', 'changed');
        await workers.changeConfig({ ...files, kernelArguments: ['nlc=1'], osImageURL: image('next-os') });
        await untilUpdated();
      },
    },
  ],
  async converge({ fleet, untilUpdated }) {
    if (await untilUpdated()) await fleet.inspectHosts();
  },
});
