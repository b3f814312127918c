import { scenario } from '../../../helpers/world/scenario.js';
import { waitsForReplacement } from '../requirements/waits-for-replacement.js';

export const replacementHeld = scenario('the replacement is held in each phase', {
  judges: [waitsForReplacement],
  async run({ windows, faults, settle }) {
    const set = await windows.addSet(2);
    const holds = (['Deleting', 'New', 'Provisioning', 'Provisioned'] as const).map((phase) => set.holdIn(phase));
    holds.push(windows.holdUnconfigured());
    await windows.replaceKey();
    await windows.untilDeleted();
    for (const hold of holds) {
      await faults.untilHit(hold);
      await windows.touchOriginals();
      await settle();
      hold.end();
    }
    await windows.untilRotated();
  },
});
