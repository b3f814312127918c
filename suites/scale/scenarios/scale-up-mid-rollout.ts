import { evictionOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { joinsMidRollout } from '../requirements/joins-mid-rollout.js';

export const scaleUpMidRollout = scenario('a MachineSet is scaled up at a held drain', {
  judges: [joinsMidRollout, controllerStaysUp],
  needs: ['api-faults'],
  async run({ workers, fleet, faults, settle }) {
    const set = await fleet.addMachineSet();
    for (const node of await set.scale(2)) await node.addPod();
    await workers.untilUpdated();
    const eviction = faults.hold(evictionOf('any pod'));
    await workers.changeConfig();
    await faults.untilHit(eviction);
    await workers.untilCounted();
    await set.scale(3);
    await settle();
    eviction.end();
    await workers.untilUpdated();
  },
});
