import { scenario } from '../../../helpers/world/scenario.js';
import { survivesRestart } from '../requirements/survives-restart.js';

export const killedMidRotation = scenario('the operator is killed after the first deletion', {
  judges: [survivesRestart],
  async run({ windows, target, settle }) {
    const set = await windows.addSet(3);
    const replacement = set.holdIn('Provisioning');
    await windows.replaceKey();
    await windows.untilDeleted();
    await target.restart();
    await settle();
    replacement.end();
    await windows.untilRotated();
  },
});
