import { scenario } from '../../../helpers/world/scenario.js';
import { honoursGrace } from '../requirements/honours-grace.js';
import { recovers } from '../requirements/recovers.js';
import { respectsBudgets } from '../requirements/respects-budgets.js';

export const budgetBlocksDrain = scenario('a disruption budget blocks the drain', {
  judges: [respectsBudgets, recovers, honoursGrace],
  inDialects: ['drained'],
  async run({ workers, workloads, faults, settle, allow }) {
    const [node, other] = await workers.addNodes(2);
    await Promise.all([node.addPod(), node.addPod('daemonset'), node.addPod('mirror')]);
    const freeBudget = await workloads.protect(await node.addPod('workload', { owner: 'ReplicaSet' }));
    const termination = workloads.holdTermination(await other.addPod('workload', { graceSeconds: 3600 }));
    await node.requestDrain();
    await node.untilCordoned();
    await other.requestDrain();
    // Longer than any pause of the target's own, so that one which loses patience and uses force is seen to.
    await allow(() => node.acknowledged || other.acknowledged, 'progress');
    await settle();
    await freeBudget();
    // Under a limit, the other node's turn comes only when the first is back.
    await Promise.all([faults.untilHit(termination).then(() => termination.end()), workers.untilUpdated()]);
  },
});
