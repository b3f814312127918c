import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';

export const podLingers = scenario('an evicted pod is slow to terminate', {
  judges: [drainAckTrue],
  inDialects: ['drained'],
  async run({ workers, workloads, faults, settle }) {
    const node = await workers.addNode();
    const termination = workloads.holdTermination(await node.addPod());
    await node.requestDrain();
    await faults.untilHit(termination);
    await settle();
    termination.end();
    await node.untilAcknowledged();
  },
});
