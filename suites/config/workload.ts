import { workload } from '../../helpers/world/workload.js';
import { file, kernelArgument, osImage, specOf, sshKey, unit } from './parts.js';
import { followsSources } from './requirements/follows-sources.js';
import { hostMatches } from './requirements/host-matches.js';
import { resumes } from './requirements/resumes.js';
import { hostWith, untilControllerRests, untilDelivered } from './scenarios/steps.js';

const change = specOf(
  file('a', 'new\n', { mode: 0o600 }),
  unit('nlc-a.service', 'new'),
  sshKey('ann'),
  kernelArgument('nlc.new'),
  osImage('os-2'),
);

/** A MachineConfig with a part of each kind is added and removed, in an empty pool or over one host. */
export const addAndRemove = workload({
  name: 'config',
  owes: { controller: [followsSources], daemon: [hostMatches, resumes] },
  moves: [],
  async prepare(world) {
    await (world.role === 'daemon'
      ? hostWith(world, [file('a', 'old\n', { mode: 0o644 })])
      : untilControllerRests(world));
  },
  steps: [
    { name: 'add', run: (world) => world.workers.putConfig('b', change).then(() => untilDelivered(world)) },
    { name: 'remove', run: (world) => world.workers.removeConfig('b').then(() => untilDelivered(world)) },
  ],
  converge: untilDelivered,
});
