import { scenario } from '../../../helpers/world/scenario.js';
import { specOf, sshKey } from '../parts.js';
import { noNeedlessReboot } from '../requirements/no-needless-reboot.js';
import { hostWith, untilDelivered } from './steps.js';

export const keysChange = scenario('one SSH key takes the place of another', {
  judges: [noNeedlessReboot],
  needs: ['fake-hosts'],
  async run(world) {
    await hostWith(world, [sshKey('ann')]);
    await world.workers.putConfig('a', specOf(sshKey('bob')));
    if (await untilDelivered(world)) await world.settle();
  },
});
