import { workload } from '../../helpers/explore/workload.js';
import { rotationCompletes } from './requirements/rotation-completes.js';
import { userDataFollowsKey } from './requirements/user-data-follows-key.js';

/** A new key replaces three Windows Machines, beside a Linux one. */
export const rotation = workload({
  name: 'windows',
  owes: { windows: [rotationCompletes, userDataFollowsKey] },
  // Windows nodes are in no pool.
  moves: ['cordon', 'delete-node'],
  async prepare({ windows, settle }) {
    await windows.addSet(3);
    await windows.addLinuxSet(1);
    await settle();
  },
  steps: [
    {
      name: 'rotation',
      async run({ windows, undisturbed, settle }) {
        const slow = windows.slowMachines();
        await windows.replaceKey();
        await windows.untilDeleted();
        await undisturbed();
        await settle();
        slow.end();
        await windows.untilRotated();
      },
    },
  ],
  converge: ({ windows }) => windows.untilRotated(),
});
