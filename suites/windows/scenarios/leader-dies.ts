import { scenario } from '../../../helpers/world/scenario.js';
import { handsOver } from '../requirements/hands-over.js';

export const leaderDies = scenario('the leader of two replicas dies after the first deletion', {
  judges: [handsOver],
  async run({ windows, target, settle }) {
    await target.addReplica();
    const set = await windows.addSet(3);
    const replacement = set.holdIn('Provisioning');
    await windows.replaceKey();
    await windows.untilDeleted();
    await target.killLeader();
    await settle();
    replacement.end();
    await windows.untilRotated();
  },
});
