import { scenario } from '../../../helpers/world/scenario.js';
import { recovers } from '../requirements/recovers.js';
import { uncordonAckTrue } from '../requirements/uncordon-ack-true.js';

// The controller learns of the uncordon request from a version of the node that is older than its own cordon.
export const uncordonOnStaleWatch = scenario('uncordon is requested while the watch is behind', {
  judges: [uncordonAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, allow, dialect }) {
    const node = await workers.addNode();
    await workers.untilCounted();
    const watch = faults.holdWatch('nodes');
    const drain = await node.requestDrain();
    // A request on another object is not held back with the Node, and would be withdrawn before it was served.
    if (!node.carriesRequest) await allow(() => node.acknowledged, 'progress');
    const uncordon = await node.requestUncordon();

    watch.deliverThrough(drain);
    await allow(() => node.facts?.lastAppliedDrain !== undefined);
    watch.deliverThrough(uncordon);
    await allow(() => node.acknowledged);
    watch.end();
    await workers.untilUpdated();
    // In a dialect, an operator that never saw the request has nothing to acknowledge.
    if (dialect) await workers.changeConfig().then(() => workers.untilUpdated());
  },
});
