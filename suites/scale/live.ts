import { followDaemonLogs } from '../../helpers/world/live/daemon-log.js';
import { ownNodeCount } from '../../helpers/world/live/own-pool.js';
import type { LiveWorld } from '../../helpers/world/live/world.js';
import { scenario } from '../../helpers/world/scenario.js';
import { controllerStaysUp } from './requirements/controller-stays-up.js';
import { countsFollowNodes } from './requirements/counts-follow-nodes.js';
import { joinsMidRollout } from './requirements/joins-mid-rollout.js';
import { nodeJoins } from './requirements/node-joins.js';
import { removalFreesSlot } from './requirements/removal-frees-slot.js';

export const machinesJoin = scenario<LiveWorld>('its own machines join', {
  id: 'scale/live-machines-join',
  judges: [nodeJoins, countsFollowNodes, controllerStaysUp],
  turn: 'first',
  async run({ pool, recording }) {
    followDaemonLogs(recording);
    await pool.scale(ownNodeCount);
    await pool.untilUpdated();
    await pool.untilCounted();
  },
});

export const machinesComeAndGo = scenario<LiveWorld>('one machine joins and one is removed mid-rollout', {
  id: 'scale/live-machines-come-and-go-mid-rollout',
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
});

export const machinesLeave = scenario<LiveWorld>('its own machines are removed', {
  id: 'scale/live-machines-leave',
  judges: [countsFollowNodes, controllerStaysUp],
  turn: 'last',
  async run({ pool, settle }) {
    await pool.prepare();
    await settle();
    await pool.scale(0);
    await pool.untilCounted();
    await settle();
  },
});
