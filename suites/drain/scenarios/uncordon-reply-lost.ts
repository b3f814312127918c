import { acknowledgementOf, uncordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

export const uncordonReplyLost = scenario('uncordons lose their connection or their reply', {
  judges: [uncordonAckTrue, recovers],
  needs: ['api-faults'],
  async run({ workers, faults }) {
    const nodes = await workers.addNodes(3);
    await Promise.all(nodes.map((node) => node.requestDrain()));
    for (const node of nodes) await node.untilAcknowledged();

    faults.reset(uncordonOf(nodes[0]));
    faults.timeOut(uncordonOf(nodes[1]), { when: 'after-commit' });
    faults.timeOut(acknowledgementOf(nodes[2]), { when: 'before-commit' });
    faults.cutWatch('nodes');
    await Promise.all(nodes.map((node) => node.requestUncordon()));
    await workers.untilUpdated();
  },
});
