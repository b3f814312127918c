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
  async run({ pool }) {
    // A budget keeps the first node in its update for as long as the cloud takes. OpenShift allows a drain an hour.
    await pool.prepare();
    const free = await pool.protect(await pool.addPods());
    await pool.changeConfig();
    const stuck = await pool.untilAsked('drain');
    if (stuck) {
      await pool.scale(ownNodeCount + 1);
      await pool.remove(stuck, { undrained: true });
    }
    await free();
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
