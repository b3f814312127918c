import { scenario } from '../../../helpers/world/scenario.js';
import { rotationCompletes } from '../requirements/rotation-completes.js';

export const deleteReplyLost = scenario('a deletion times out after it commits', {
  judges: [rotationCompletes],
  needs: ['api-faults'],
  async run({ windows, faults, settle }) {
    await windows.addSet(3);
    faults.timeOut({ verbs: ['delete'], resource: 'machines' }, { when: 'after-commit' });
    await windows.rotateUnder();
    await windows.untilRotated();
    await settle();
  },
});
