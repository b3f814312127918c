import { evictionOf } from '../../../helpers/scenario/faults.js';
import { scenario } from '../../../helpers/scenario/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { removalFreesSlot } from '../requirements/removal-frees-slot.js';

export const removedDuringDrain = scenario('a machine is removed during its drain', {
  judges: [removalFreesSlot, controllerStaysUp],
  needs: ['api-faults'],
  async run({ workers, fleet, kubelets, faults, silence }) {
    kubelets.silence();
    const set = await fleet.addMachineSet();
    for (const node of await set.scale(2)) await node.addPod();
    const eviction = faults.hold(evictionOf('any pod'));
    await workers.changeConfig();
    const node = await workers.untilTargeted();
    await faults.untilHit(eviction);
    await silence();
    if (node) await set.remove(node);
    eviction.end();
    await workers.untilUpdated();
  },
});
