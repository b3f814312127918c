import { scenario } from '../../../helpers/world/scenario.js';
import { comesToRest, restRounds } from '../requirements/comes-to-rest.js';
import { degradedSaysWhy } from '../requirements/degraded-says-why.js';

export const leftAlone = scenario('a cluster is left alone, until a Degraded node gives another reason', {
  judges: [comesToRest, degradedSaysWhy],
  async run({ masters, workers, kubelets, settle, untilUpdated }) {
    kubelets.stopHeartbeats();
    const [master] = await Promise.all([masters.addNode(), workers.addNode()]);
    await workers.untilCounted();
    await workers.changeConfig();
    await untilUpdated();
    await master.reportDegraded('the disk is full');
    const shown = await master.untilReasonShows();
    for (let round = 0; round < restRounds; round++) await settle();
    if (!shown) return;
    await master.reportDegraded('the image is missing');
    await master.untilReasonShows();
  },
});
