import { cordonOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { recovers } from '../requirements/recovers.js';

export const cordonTimesOut = scenario('cordons time out or lose their connection', {
  judges: [drainAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults }) {
    const nodes = await workers.addNodes(3);
    const owners = ['ReplicaSet', 'StatefulSet', 'Job'] as const;
    await Promise.all(nodes.map((node, index) => node.addPod('workload', { owner: owners[index] })));
    faults.timeOut(cordonOf(nodes[0]), { when: 'before-commit' });
    faults.timeOut(cordonOf(nodes[1]), { when: 'after-commit' });
    faults.reset(cordonOf(nodes[2]));
    await Promise.all(nodes.map((node) => node.requestDrain()));
    await workers.untilUpdated();
  },
});
