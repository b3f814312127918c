import { scenario } from '../../../helpers/world/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { removalFreesSlot } from '../requirements/removal-frees-slot.js';

export const removedDuringReboot = scenario('a machine is removed during its reboot', {
  judges: [removalFreesSlot, controllerStaysUp],
  async run({ workers, fleet, kubelets, faults, untilQuiet }) {
    kubelets.stopHeartbeats();
    const set = await fleet.addMachineSet();
    await set.scale(2);
    const reboot = workers.holdDaemons('reboot');
    await workers.changeConfig();
    const node = await workers.untilTargeted();
    await faults.untilHit(reboot);
    await untilQuiet();
    if (node) await set.remove(node);
    reboot.end();
    await workers.untilUpdated();
  },
});
