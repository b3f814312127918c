import { evictionOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { handsOver } from '../requirements/hands-over.js';

export const leaderDies = scenario('the leader of two replicas dies mid-drain', {
  judges: [handsOver],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, target }) {
    await target.addReplica();
    for (const node of await workers.addNodes(3)) await node.addPod();
    // Every one, in case both replicas work.
    const eviction = faults.hold(evictionOf('any pod'), { times: 'until-ended' });
    await workers.changeConfig();
    await faults.untilHit(eviction);
    await target.killLeader();
    eviction.end();
    await workers.untilUpdated();
  },
});
