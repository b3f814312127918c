import { scenario } from '../../../helpers/world/scenario.js';
import { doneMeansIdle } from '../requirements/done-means-idle.js';
import { nodeJoins } from '../requirements/node-joins.js';

export const scaleUp = scenario('a MachineSet is scaled up', {
  judges: [nodeJoins, doneMeansIdle],
  needs: ['fake-hosts'],
  async run({ fleet }) {
    const set = await fleet.addMachineSet({ leftovers: true });
    await set.scale(1);
    await fleet.untilAtRest();
  },
});
