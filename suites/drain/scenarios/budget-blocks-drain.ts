import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { respectsBudgets } from '../requirements/respects-budgets.js';

export const budgetBlocksDrain = scenario('a disruption budget blocks the drain', {
  judges: [respectsBudgets, recovers],
  async run({ workers, workloads, settle }) {
    const node = await workers.addNode();
    await Promise.all([node.addPod(), node.addPod('daemonset'), node.addPod('mirror')]);
    const freeBudget = await workloads.protect(await node.addPod());
    await node.requestDrain();
    await node.untilCordoned();
    await settle();
    await freeBudget();
    await workers.untilUpdated();
  },
});
