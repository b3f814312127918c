import type { Fault } from '../../../helpers/faults/fault.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { removalNeverDegrades } from '../requirements/removal-never-degrades.js';

export const scaleDownAtFirstDone = scenario('a MachineSet is scaled down at the first Done', {
  judges: [removalNeverDegrades],
  needs: ['fake-hosts'],
  async run({ fleet, allow, settle }) {
    let slowCommand: Fault | undefined;
    const set = await fleet.addMachineSet({
      leftovers: true,
      beforeBoot: (host) => (slowCommand = host.holdChangesWhileDone()),
    });
    const [node] = await set.scale(1);
    await node?.untilDone();
    await allow(() => Boolean(slowCommand?.fired));
    await set.scale(0);
    slowCommand?.end();
    await settle();
  },
});
