import { scenario } from '../../../helpers/world/scenario.js';
import { controllerStaysUp } from '../requirements/controller-stays-up.js';
import { countsFollowNodes } from '../requirements/counts-follow-nodes.js';

export const upDownAndToZero = scenario('a MachineSet goes up, down and to zero', {
  judges: [countsFollowNodes, controllerStaysUp],
  async run({ fleet, kubelets, untilCountsMatch, untilQuiet }) {
    kubelets.stopHeartbeats();
    const set = await fleet.addMachineSet();
    for (const replicas of [3, 1, 0]) {
      await untilQuiet();
      await set.scale(replicas);
      await untilCountsMatch();
    }
  },
});
