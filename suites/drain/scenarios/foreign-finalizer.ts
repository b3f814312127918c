import { scenario } from '../../../helpers/world/scenario.js';
import { staysReleased } from '../requirements/stays-released.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

// A request that is an object of its own then outlives its deletion, and can be taken for a new one.
export const foreignFinalizer = scenario('a foreign finalizer is on the request', {
  judges: [staysReleased, uncordonAckTrue],
  inDialects: ['drained'],
  async run({ workers, allow, settle }) {
    const node = await workers.addDrainedNode();
    const removeFinalizer = await node.addForeignFinalizer();
    await node.requestUncordon();
    await allow(() => node.acknowledged, 'progress');
    await settle();
    await removeFinalizer();
    if (await node.untilAcknowledged()) await settle();
  },
});
