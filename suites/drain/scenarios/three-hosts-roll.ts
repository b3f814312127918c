import { scenario } from '../../../helpers/world/scenario.js';
import { oneReboot } from '../requirements/one-reboot.js';

export const threeHostsRoll = scenario('a change rolls over three hosts', {
  judges: [oneReboot],
  needs: ['fake-hosts'],
  async run({ workers, fleet }) {
    const set = await fleet.addMachineSet();
    for (const node of await set.scale(3)) await node.addPod();
    await fleet.untilAtRest();
    await workers.changeConfig();
    await fleet.untilAtRest();
  },
});
