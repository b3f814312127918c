import { scenario } from '../../../helpers/world/scenario.js';
import { keepsAReadyNode } from '../requirements/keeps-a-ready-node.js';

export const oneOfTwoNotReady = scenario('one node of two is NotReady at a rotation', {
  judges: [keepsAReadyNode],
  async run({ windows, settle }) {
    // Several sets, with the first or the second node NotReady, so that no fixed order passes and a random one seldom.
    const sets = [];
    for (let index = 0; index < 6; index++) {
      const set = await windows.addSet(2);
      await set.nodes[index % 2]?.setReady(false);
      sets.push(set);
    }
    // A careful operator may leave those alone. This set shows that it rotates at all.
    await windows.addSet(1);
    await settle();
    await windows.replaceKey();
    await windows.untilDeleted();
    await settle();
    for (const node of sets.flatMap((set) => set.nodes)) await node.setReady(true);
    await windows.touchOriginals();
    await windows.untilRotated();
  },
});
