import { evictionOf, podListOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { recovers } from '../requirements/recovers.js';
import { staysReleased } from '../requirements/stays-released.js';

export const drainAfterAbandonedDrain = scenario('a drain follows an abandoned one', {
  judges: [drainAckTrue, recovers, staysReleased],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, settle }) {
    const node = await workers.addNode();
    const pod = await node.addPod();
    const outage = [podListOf(node), evictionOf(pod)].map((match) => faults.keepFailing(match, { optional: true }));
    await node.requestDrain();
    await faults.untilHit(...outage);

    await node.requestUncordon();
    await node.untilAcknowledged();
    outage.forEach((fault) => fault.end());
    await node.untilAcknowledged();
    await settle();

    await node.requestDrain();
    await workers.untilUpdated();
  },
});
