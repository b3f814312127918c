import { scenario } from '../../../helpers/world/scenario.js';
import { maxUnavailable } from '../requirements/max-unavailable.js';

export const countsAndPercentages = scenario('pools roll by default and by percentage', {
  judges: [maxUnavailable],
  async run({ masters, workers, settle, untilUpdated }) {
    const pools = [masters, workers];
    await Promise.all([masters.addNodes(2), workers.addNodes(5), workers.setMaxUnavailable('50%')]);
    const reboots = pools.map((pool) => pool.holdDaemons('reboot'));
    for (const pool of pools) await pool.untilCounted();
    await Promise.all(pools.map((pool) => pool.changeConfig()));
    for (const pool of pools) await pool.untilTargeted();
    await settle();
    reboots.forEach((hold) => hold.end());
    await untilUpdated();
  },
});
