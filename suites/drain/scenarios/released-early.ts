import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { staysReleased } from '../requirements/stays-released.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

export const releasedEarly = scenario('a node is released in mid-drain, and another just after its drain', {
  judges: [staysReleased, uncordonAckTrue, recovers],
  inDialects: ['drained'],
  async run({ workers, workloads, faults, allow, settle }) {
    const nodes = await workers.addNodes(2);
    const [early, prompt] = nodes;
    const termination = workloads.holdTermination(await early.addPod());
    await early.requestDrain();
    await faults.untilHit(termination);
    await early.requestUncordon();
    await allow(() => early.acknowledged);
    termination.end();
    if (!(await early.untilAcknowledged())) return;

    await prompt.addPod();
    await prompt.requestDrain();
    await prompt.untilAcknowledged();
    await prompt.requestUncordon();
    if (!(await prompt.untilAcknowledged())) return;
    await Promise.all(nodes.map((node) => node.addPod()));
    await settle();
    await workers.untilUpdated();
  },
});
