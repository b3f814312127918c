import { scenario } from '../../../helpers/world/scenario.js';
import { maxUnavailable } from '../requirements/max-unavailable.js';
import { recovers } from '../requirements/recovers.js';

export const targetingTimesOutTwice = scenario('a targeting times out twice in a row', {
  judges: [recovers, maxUnavailable],
  needs: ['api-faults'],
  inDialects: ['limit'],
  async run({ workers, faults }) {
    await workers.addNodes(2);
    await workers.untilCounted();
    faults.timeOut(workers.targeting, { when: 'before-commit', times: 2 });
    await workers.changeConfig();
    await workers.untilUpdated();
  },
});
