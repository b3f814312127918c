import { proxyUrl, workload } from '../authoring.js';
import { appliesOnce } from './requirements/applies-once.js';
import { degradedTracksPause } from './requirements/degraded-tracks-pause.js';
import { reachesDaemons } from './requirements/reaches-daemons.js';
import { reconfigures } from './requirements/reconfigures.js';
import { removalLeavesNothing } from './requirements/removal-leaves-nothing.js';
import { revertRestores } from './requirements/revert-restores.js';

/** During one pause a proxy is set and reverted. During the next it is set, replaced, and then rolled out. */
export const revertAndReplace = workload({
  name: 'proxy',
  owes: {
    controller: [appliesOnce, revertRestores],
    operator: [reachesDaemons, reconfigures, removalLeavesNothing, degradedTracksPause],
  },
  // The workload itself pauses every pool, which leaves no room for another pause or pool.
  moves: ['remove-role', 'cordon', 'delete-node'],
  prepare: ({ proxy }) => proxy.addThreeNodes(),
  steps: [
    {
      name: 'set',
      async run({ proxy, pauseAll }) {
        await pauseAll();
        await proxy.apply({ httpsProxy: proxyUrl('proxy-1') });
      },
    },
    {
      name: 'revert',
      async run({ proxy, untilUpdated }) {
        await proxy.apply({});
        await untilUpdated();
      },
    },
    {
      name: 'unpause',
      async run({ unpauseAll, settle }) {
        await unpauseAll();
        await settle();
      },
    },
    {
      name: 'replace',
      async run({ proxy, pauseAll }) {
        await pauseAll();
        for (const name of ['proxy-2', 'proxy-3']) await proxy.apply({ httpsProxy: proxyUrl(name) });
      },
    },
    {
      name: 'rollout',
      async run({ unpauseAll, untilUpdated }) {
        await unpauseAll();
        await untilUpdated();
      },
    },
  ],
  async converge({ role, proxy, untilUpdated }) {
    if (role === 'operator') await proxy.untilOperatorFollows();
    await untilUpdated();
  },
});
