import { scenario } from '../../../helpers/world/scenario.js';
import { oneAtATime } from '../requirements/one-at-a-time.js';

export const keySecretRecreated = scenario("the key's Secret is recreated under two sets", {
  judges: [oneAtATime],
  needs: ['api-faults'],
  async run({ windows, faults, settle }) {
    await windows.addSet(5);
    await windows.addSet(2);
    await settle();
    await windows.deleteKey();
    await windows.rotateUnder(faults.holdWatch('machines'));
    await windows.untilRotated();
  },
});
