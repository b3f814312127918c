import { acknowledgementOf, uncordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

export const uncordonReplyLost = scenario('uncordons lose their connection or their reply', {
  judges: [uncordonAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults }) {
    const nodes = await workers.addNodes(3);
    for (const turn of workers.inTurns(nodes)) {
      await Promise.all(turn.map((node) => node.requestDrain()));
      for (const node of turn) await node.untilAcknowledged();

      if (turn.includes(nodes[0])) faults.reset(uncordonOf(nodes[0]));
      if (turn.includes(nodes[1])) faults.timeOut(uncordonOf(nodes[1]), { when: 'after-commit' });
      if (turn.includes(nodes[2])) faults.timeOut(acknowledgementOf(nodes[2]), { when: 'before-commit' });
      faults.cutWatch('nodes');
      await Promise.all(turn.map((node) => node.requestUncordon()));
      await workers.untilUpdated();
    }
  },
});
