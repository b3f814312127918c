import { workload } from '../../helpers/world/workload.js';
import { rotationCompletes } from './requirements/rotation-completes.js';
import { userDataFollowsKey } from './requirements/user-data-follows-key.js';

/** A new key replaces three Windows Machines, beside a Linux one. */
export const rotation = workload({
  name: 'windows',
  owes: { windows: [rotationCompletes, userDataFollowsKey] },
  // Windows nodes are in no pool.
  moves: ['cordon', 'delete-node'],
  async prepare({ windows, settle }) {
    const set = await windows.addSet(3);
    await windows.addLinuxSet(1);
    await settle();
    return set;
  },
  steps: [
    {
      name: 'rotation',
      async run({ windows, faults, undisturbed, settle }, set) {
        const slow = windows.slowMachines();
        // As in a cloud, the first replacement takes its time at each stage.
        const stages = [set.holdIn('Provisioned'), windows.holdUnconfigured()];
        await windows.replaceKey();
        await windows.untilDeleted();
        await undisturbed();
        await settle();
        slow.end();
        for (const stage of stages) {
          if (await faults.untilHit(stage)) await settle();
          stage.end();
        }
        await windows.untilRotated();
      },
    },
  ],
  converge: ({ windows }) => windows.untilRotated(),
});
