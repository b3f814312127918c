import { scenario } from '../../../helpers/world/scenario.js';
import { toleratesStrayMachine } from '../requirements/tolerates-stray-machine.js';

export const strayMachine = scenario('a Windows Machine has no owner', {
  judges: [toleratesStrayMachine],
  async run({ windows }) {
    await windows.addSet(2);
    await windows.addStrayMachine();
    await windows.replaceKey();
    await windows.untilRotated();
  },
});
