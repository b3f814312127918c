import { scenario } from '../../../helpers/scenario/scenario.js';
import { keepsAReadyNode } from '../requirements/keeps-a-ready-node.js';

export const oneOfTwoNotReady = scenario('one node of two is NotReady at a rotation', {
  judges: [keepsAReadyNode],
  async run({ windows, settle }) {
    // A different one in each set, so that no fixed order passes by luck. The third set shows that it rotates at all.
    const sets = [await windows.addSet(2), await windows.addSet(2)];
    for (const [index, set] of sets.entries()) await set.nodes[index]?.setReady(false);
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
