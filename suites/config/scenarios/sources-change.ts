import { scenario } from '../../../helpers/world/scenario.js';
import { dropIn, file, kernelArgument, osImage, osUnit, specOf, sshKey, unit } from '../parts.js';
import { followsSources } from '../requirements/follows-sources.js';
import { rendersSources } from '../requirements/renders-sources.js';
import { untilControllerRests } from './steps.js';

const first = [
  file('a', 'first\n', { mode: 0o600, encoding: 'gzip' }),
  unit('nlc-a.service', 'first'),
  sshKey('ann'),
  kernelArgument('nlc.level=1'),
  osImage('os-2'),
];
const overriding = [
  file('a', 'second\n', { mode: 0o755 }),
  dropIn('nlc-a.service', '10-x.conf', 'second'),
  sshKey('bob'),
  kernelArgument('nlc.level=2'),
  osImage('os-3'),
];
const overridden = [
  file('a', 'never\n', { mode: 0o640 }),
  file('b', Buffer.from([0, 255]), { encoding: 'base64' }),
  unit('nlc-a.service', 'never', false),
  osUnit('rpcbind.service', { mask: true }),
];

export const sourcesChange = scenario('MachineConfigs are added, overridden, edited and removed', {
  id: 'config/sources-change',
  judges: [rendersSources, followsSources],
  async run(world) {
    const { masters, workers } = world;
    if (!(await untilControllerRests(world))) return;
    for (const step of [
      () => workers.putConfig('b', specOf(...first)),
      () => workers.putConfig('c', specOf(...overriding)),
      // It is the newest, and the first by name.
      () => workers.putConfig('a', specOf(...overridden)),
      () => workers.putConfig('c', specOf(file('a', 'edited\n', { mode: 0o755 }))),
      () => workers.removeConfig('c'),
      () => workers.removeConfig('a'),
      () => workers.removeConfig('b'),
    ]) {
      await step();
      if (!(await workers.untilFollowed()) || !(await masters.untilFollowed())) return;
    }
  },
});

export const sourceMoves = scenario('a MachineConfig is given the label of another pool', {
  id: 'config/source-moves-to-another-pool',
  judges: [followsSources],
  async run(world) {
    const { masters, workers } = world;
    if (!(await untilControllerRests(world))) return;
    await workers.putConfig('a', specOf(file('a', 'moves\n')));
    // Work that is still queued for a pool would hide that the move woke nobody.
    if (!(await untilControllerRests(world))) return;
    await workers.moveConfig('a', masters);
    if (await workers.untilFollowed()) await masters.untilFollowed();
  },
});
