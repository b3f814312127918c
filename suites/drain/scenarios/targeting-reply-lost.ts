import { scenario } from '../../../helpers/world/scenario.js';
import { pacedWhenStale } from '../requirements/paced-when-stale.js';

export const targetingReplyLost = scenario('a targeting loses its reply while the watch is behind', {
  judges: [pacedWhenStale],
  needs: ['api-faults'],
  inDialects: ['limit', 'admitted'],
  async run({ workers, faults, settle }) {
    // Made at once, so that they are of one age and no order among them is fixed.
    await workers.addNodes(6);
    await workers.untilCounted();
    workers.holdDaemons('start');
    const watch = faults.holdWatch(workers.targeting.resource);
    const lostReply = faults.timeOut(workers.targeting, { when: 'after-commit' });
    await workers.changeConfig();
    watch.deliverThrough(workers.lastRequest);
    // A careful controller may wait for its watch before it targets anyone.
    await settle();
    if (lostReply.fired === 0) await settle();
    if (lostReply.fired === 0) watch.end();
    await faults.untilHit(lostReply);
    await settle();
  },
});
