import { evictionOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { removalFreesSlot } from '../requirements/removal-frees-slot.js';

export const removedDuringDrain = scenario('a machine is removed during its drain', {
  judges: [removalFreesSlot, controllerStaysUp],
  needs: ['api-faults'],
  async run({ workers, fleet, kubelets, faults, untilQuiet }) {
    kubelets.stopHeartbeats();
    const set = await fleet.addMachineSet();
    for (const node of await set.scale(2)) await node.addPod();
    const eviction = faults.hold(evictionOf('any pod'));
    await workers.changeConfig();
    const node = await workers.untilTargeted();
    await faults.untilHit(eviction);
    await untilQuiet();
    if (node) await set.remove(node);
    eviction.end();
    await workers.untilUpdated();
  },
});
