import { scenario } from '../../../helpers/world/scenario.js';
import { leavesRemovalAlone } from '../requirements/leaves-removal-alone.js';
import { oneAtATime } from '../requirements/one-at-a-time.js';
import { rotationCompletes } from '../requirements/rotation-completes.js';

export const keyReplacedOnStaleWatch = scenario('the key is replaced while the Machine watch is behind', {
  judges: [oneAtATime, rotationCompletes, leavesRemovalAlone],
  needs: ['api-faults'],
  async run({ windows, faults, settle }) {
    await windows.addSet(2);
    await settle();
    await windows.rotateUnder(faults.holdWatch('machines'));
    await windows.untilRotated();
    await settle();
  },
});
