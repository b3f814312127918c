import { evictionOf, podListOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { recovers } from '../requirements/recovers.js';

export const evictionsTimeOut = scenario('pod lists and evictions time out', {
  judges: [drainAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults }) {
    const nodes = await workers.addNodes(4);
    await nodes[0].addPod();
    faults.timeOut(podListOf(nodes[0]), { when: 'before-commit', optional: true });
    faults.timeOut(evictionOf(await nodes[1].addPod()), { when: 'before-commit' });
    faults.timeOut(evictionOf(await nodes[2].addPod()), { when: 'after-commit' });
    faults.reset(evictionOf(await nodes[3].addPod()));
    await Promise.all(nodes.map((node) => node.requestDrain()));
    await workers.untilUpdated();
  },
});
