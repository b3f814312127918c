import { evictionOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { survivesRestart } from '../requirements/survives-restart.js';

export const killedMidDrain = scenario('the controller is killed mid-drain', {
  judges: [survivesRestart],
  needs: ['api-faults'],
  inDialects: ['drained'],
  async run({ workers, faults, target }) {
    for (const node of await workers.addNodes(2)) await node.addPod();
    const eviction = faults.hold(evictionOf('any pod'));
    await workers.changeConfig();
    await faults.untilHit(eviction);
    await target.restart();
    eviction.end();
    await workers.untilUpdated();
  },
});
