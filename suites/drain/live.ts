import type { LiveWorld } from '../../helpers/world/live/world.js';
import { scenario } from '../../helpers/world/scenario.js';
import { drainAckTrue } from './requirements/drain-ack-true.js';
import { keepsAdminCordon } from './requirements/keeps-admin-cordon.js';
import { maxUnavailable } from './requirements/max-unavailable.js';
import { oneReboot } from './requirements/one-reboot.js';
import { recovers } from './requirements/recovers.js';
import { respectsBudgets } from './requirements/respects-budgets.js';
import { uncordonAckTrue } from './requirements/uncordon-ack-true.js';

export const writesRefused = scenario<LiveWorld>('a cordon and an uncordon are refused', {
  id: 'drain/live-writes-are-refused',
  judges: [uncordonAckTrue, drainAckTrue, recovers, maxUnavailable, oneReboot],
  async run({ pool, refusals, settle }) {
    const nodes = await pool.prepare();
    await pool.addPods();
    const refused = [];
    // Where nothing can be refused, it is a plain rollout.
    for (const [index, node] of nodes.slice(0, refusals.available ? 2 : 0).entries()) {
      const [write, request] = index === 0 ? (['cordon', 'drain'] as const) : (['uncordon', 'uncordon'] as const);
      refused.push({ node, request, ...(await refusals.refuse(node.name, write)) });
    }
    await pool.changeConfig();
    await Promise.all(
      refused.map(async ({ node, request, untilMet, lift }) => {
        if (await pool.untilAsked(request, [node])) await untilMet();
        await settle();
        await lift();
      }),
    );
    await pool.untilUpdated();
  },
});

export const budgetBlocks = scenario<LiveWorld>('a disruption budget blocks the drain', {
  id: 'drain/live-a-budget-blocks-the-drain',
  judges: [respectsBudgets],
  async run({ pool, settle }) {
    await pool.prepare();
    const free = await pool.protect(await pool.addPods());
    await pool.changeConfig();
    await pool.until('a cordon', () => pool.members.some(([, node]) => node.unschedulable));
    await settle();
    await free();
    await pool.untilUpdated();
  },
});

export const adminCordon = scenario<LiveWorld>('a rollout meets a cordoned node', {
  id: 'drain/live-a-rollout-meets-a-cordoned-node',
  judges: [keepsAdminCordon],
  async run({ pool, settle }) {
    const [cordoned, ...others] = await pool.prepare();
    await pool.setCordon(cordoned?.name ?? '', true);
    await pool.configure({ maxUnavailable: 2 });
    await pool.untilCounted();
    await pool.changeConfig();
    await pool.untilNodesUpdated(others);
    await settle();
  },
});
