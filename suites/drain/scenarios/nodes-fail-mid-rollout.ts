import { scenario } from '../../../helpers/world/scenario.js';
import { maxUnavailable } from '../requirements/max-unavailable.js';

export const nodesFailMidRollout = scenario('waiting nodes go NotReady or are cordoned in mid-rollout', {
  judges: [maxUnavailable],
  inDialects: ['counts-unavailable'],
  async run({ masters, workers, settle, untilUpdated }) {
    const pools = [masters, workers];
    await Promise.all(pools.map((pool) => pool.addNodes(3)));
    const daemons = pools.map((pool) => pool.holdDaemons('start'));
    for (const pool of pools) await pool.untilCounted();
    await Promise.all(pools.map((pool) => pool.changeConfig()));
    const [master, worker] = [await masters.untilTargeted(), await workers.untilTargeted()];
    if (!master || !worker) return;

    const cordoned = masters.nodes.find(({ name }) => name !== master.name);
    const notReady = workers.nodes.find(({ name }) => name !== worker.name);
    await Promise.all([cordoned?.cordon(), notReady?.setReady(false)]);
    daemons.forEach((hold) => hold.end());
    await masters.untilNodesUpdated([master]);
    await workers.untilNodesUpdated([worker]);
    await settle();

    await Promise.all([cordoned?.uncordon(), notReady?.setReady(true)]);
    await untilUpdated();
  },
});
