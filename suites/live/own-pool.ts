import { followDaemonLogs } from '../../helpers/live/daemon-log.js';
import type { LiveScenario } from '../../helpers/live/live-scenario.js';
import { ownNodeCount } from '../../helpers/live/own-pool.js';
import { drainAckTrue } from '../drain/requirements/drain-ack-true.js';
import { keepsAdminCordon } from '../drain/requirements/keeps-admin-cordon.js';
import { maxUnavailable } from '../drain/requirements/max-unavailable.js';
import { oneReboot } from '../drain/requirements/one-reboot.js';
import { recovers } from '../drain/requirements/recovers.js';
import { respectsBudgets } from '../drain/requirements/respects-budgets.js';
import { uncordonAckTrue } from '../drain/requirements/uncordon-ack-true.js';
import { controllerStaysUp } from '../scale/requirements/controller-stays-up.js';
import { countsFollowNodes } from '../scale/requirements/counts-follow-nodes.js';
import { joinsMidRollout } from '../scale/requirements/joins-mid-rollout.js';
import { nodeJoins } from '../scale/requirements/node-joins.js';
import { removalFreesSlot } from '../scale/requirements/removal-frees-slot.js';

export const machinesJoin: LiveScenario = {
  id: 'scale/live-machines-join',
  title: 'its own machines join',
  judges: [nodeJoins, countsFollowNodes, controllerStaysUp],
  async run({ pool, instruments }) {
    followDaemonLogs(instruments);
    await pool.scale(ownNodeCount);
    await pool.untilUpdated();
    await pool.untilCounted();
  },
};

export const writesRefused: LiveScenario = {
  id: 'drain/live-writes-are-refused',
  title: 'a cordon and an uncordon are refused',
  judges: [uncordonAckTrue, drainAckTrue, recovers, maxUnavailable, oneReboot],
  async run({ pool, refusals, settle }) {
    const nodes = await pool.prepare();
    await pool.addPods();
    const refused = [];
    for (const [index, node] of nodes.slice(0, 2).entries()) {
      const [write, request] = index === 0 ? (['cordon', 'drain'] as const) : (['uncordon', 'uncordon'] as const);
      refused.push({ node, request, ...(await refusals.refuse(node.name, write)) });
    }
    await pool.changeConfig();
    await Promise.all(
      refused.map(async ({ node, request, fault, lift }) => {
        if (await pool.untilAsked(request, [node])) fault.fire();
        await settle();
        await lift();
      }),
    );
    await pool.untilUpdated();
  },
};

export const budgetBlocks: LiveScenario = {
  id: 'drain/live-a-budget-blocks-the-drain',
  title: 'a disruption budget blocks the drain',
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
};

export const adminCordon: LiveScenario = {
  id: 'drain/live-a-rollout-meets-a-cordoned-node',
  title: 'a rollout meets a cordoned node',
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
};

export const machinesComeAndGo: LiveScenario = {
  id: 'scale/live-machines-come-and-go-mid-rollout',
  title: 'one machine joins and one is removed mid-rollout',
  judges: [joinsMidRollout, removalFreesSlot, controllerStaysUp],
  async run({ pool, refusals }) {
    // A refused uncordon keeps whichever node goes first in its update for as long as the cloud takes.
    const refused = new Map<string, Awaited<ReturnType<typeof refusals.refuse>>>();
    for (const { name } of await pool.prepare())
      refused.set(name, await refusals.refuse(name, 'uncordon', { optional: true }));
    await pool.changeConfig();
    const stuck = (await pool.untilAsked('uncordon')) ?? '';
    refused.get(stuck)?.fault.fire();
    await pool.scale(ownNodeCount + 1);
    for (const [name, { lift }] of refused) if (name !== stuck) await lift();
    await pool.remove(stuck);
    await refused.get(stuck)?.lift();
    await pool.untilUpdated();
  },
};

export const machinesLeave: LiveScenario = {
  id: 'scale/live-machines-leave',
  title: 'its own machines are removed',
  judges: [countsFollowNodes, controllerStaysUp],
  async run({ pool, settle }) {
    await pool.prepare();
    await settle();
    await pool.scale(0);
    await pool.untilCounted();
    await settle();
  },
};
