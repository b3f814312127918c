import { scenario } from '../../../helpers/world/scenario.js';
import { rotationCompletes } from '../requirements/rotation-completes.js';

export const deleteTimesOut = scenario('a deletion times out before it commits', {
  judges: [rotationCompletes],
  needs: ['api-faults'],
  async run({ windows, faults }) {
    await windows.addSet(2);
    faults.timeOut({ verbs: ['delete'], resource: 'machines' }, { when: 'before-commit' });
    await windows.rotateUnder();
    await windows.untilRotated();
  },
});
