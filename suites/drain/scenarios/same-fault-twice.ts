import { cordonOf, uncordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { recovers } from '../requirements/recovers.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

// One fault can be made good by luck, as when two workers serve the same node.
export const sameFaultTwice = scenario('a cordon and an uncordon each time out twice in a row', {
  judges: [drainAckTrue, uncordonAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults }) {
    const nodes = await workers.addNodes(2);
    await nodes[0].addPod();
    faults.timeOut(cordonOf(nodes[0]), { when: 'before-commit', times: 2 });
    faults.timeOut(uncordonOf(nodes[1]), { when: 'before-commit', times: 2 });
    await Promise.all(nodes.map((node) => node.requestDrain()));
    await workers.untilUpdated();
  },
});
