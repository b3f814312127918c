import { writeTo } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { hostWaits } from '../requirements/host-waits.js';

export const daemonWritesTimeOut = scenario("the daemon's requests time out", {
  judges: [hostWaits],
  needs: ['api-faults', 'fake-hosts'],
  async run({ workers, fleet, faults }) {
    const { node } = await fleet.addHost();
    await fleet.untilAtRest();
    faults.timeOut(writeTo(node, 'desiredDrain'), { when: 'before-commit' });
    faults.timeOut(writeTo(node, 'desiredDrain'), { when: 'after-commit', nth: 2 });
    await workers.changeConfig({ kernelArguments: ['nlc=1'] });
    await workers.untilUpdated();
  },
});
