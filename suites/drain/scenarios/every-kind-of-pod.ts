import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { evictsOnlyItsNode } from '../requirements/evicts-only-its-node.js';
import { honoursGrace } from '../requirements/honours-grace.js';
import { staysReleased } from '../requirements/stays-released.js';

export const everyKindOfPod = scenario('a node with every kind of pod is drained beside others', {
  judges: [evictsOnlyItsNode, honoursGrace, drainAckTrue, staysReleased],
  inDialects: ['drained'],
  async run({ workers, settle, dialect }) {
    const [node, bystander, cordoned] = await workers.addNodes(3);
    await Promise.all([
      node.addPod('workload', { owner: 'ReplicaSet', localStorage: true }),
      node.addPod('workload', { owner: 'StatefulSet', graceSeconds: 3600 }),
      node.addPod('workload', { owner: 'Job', graceSeconds: 5 }),
      node.addPod('workload', { owner: 'Job', finished: 'Succeeded' }),
      node.addPod('workload', { finished: 'Failed' }),
      node.addPod('workload', { system: true }),
      node.addPod('daemonset'),
      bystander.addPod(),
      cordoned.addPod(),
      // In a dialect it could use up the limit.
      dialect ? undefined : cordoned.cordon(),
    ]);
    await node.requestDrain();
    if (!(await node.untilAcknowledged())) return;

    await node.requestUncordon();
    if (!(await node.untilAcknowledged())) return;
    await node.addPod();
    await settle();
  },
});
