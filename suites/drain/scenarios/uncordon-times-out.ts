import { uncordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

export const uncordonTimesOut = scenario('uncordon times out before it commits', {
  judges: [uncordonAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ masters, faults }) {
    const node = await masters.addDrainedNode();
    faults.timeOut(uncordonOf(node), { when: 'before-commit' });
    await node.requestUncordon();
    await node.untilAcknowledged();
    await masters.untilUpdated();
  },
});
