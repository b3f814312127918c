import { scenario } from '../../../helpers/world/scenario.js';
import { drainAckTrue } from '../requirements/drain-ack-true.js';
import { recovers } from '../requirements/recovers.js';

// The controller learns of the drain request from a version of the node that is older than its own uncordon.
export const drainOnStaleWatch = scenario('drain is requested while the watch is behind', {
  judges: [drainAckTrue, recovers],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, allow }) {
    const node = await workers.addNode();
    await node.requestDrain('rendered-worker-earlier');
    await node.untilAcknowledged();
    const watch = faults.holdWatch('nodes');
    const uncordon = await node.requestUncordon();
    // A request that is an object of its own must be gone before the next is made.
    if (!node.carriesRequest) await allow(() => node.acknowledged, 'progress');
    if (!node.carriesRequest && !node.acknowledged) watch.end();
    const drain = await node.requestDrain();

    watch.deliverThrough(uncordon);
    await allow(() => node.facts?.lastAppliedDrain !== 'drain-rendered-worker-earlier');
    watch.deliverThrough(drain);
    await allow(() => node.acknowledged);
    watch.end();
    await workers.untilUpdated();
  },
});
