import { evictionOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { recordons } from '../requirements/recordons.js';

export const uncordonedMidDrain = scenario('someone uncordons a node mid-drain', {
  judges: [recordons],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, settle }) {
    const node = await workers.addNode();
    const eviction = faults.hold(evictionOf(await node.addPod()));
    await node.requestDrain();
    await faults.untilHit(eviction);
    await node.uncordon();
    await settle();
    eviction.end();
    await node.untilAcknowledged();
  },
});
