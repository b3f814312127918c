import { fileSpec } from '../../../helpers/world/baseline.js';
import { acknowledgementOf } from '../../../helpers/world/faults.js';
import { scenario } from '../../../helpers/world/scenario.js';
import { hostWaits } from '../requirements/host-waits.js';

export const acknowledgementsWithheld = scenario("the daemon's acknowledgements are withheld", {
  judges: [hostWaits],
  needs: ['api-faults', 'fake-hosts'],
  async run({ workers, fleet, faults, settle }) {
    const { node } = await fleet.addHost();
    await fleet.untilAtRest();
    const drain = faults.hold(acknowledgementOf(node));
    await workers.changeConfig({ ...fileSpec('/etc/nlc/changed', 'changed'), kernelArguments: ['nlc=1'] });
    await faults.untilHit(drain);
    await settle();

    const uncordon = faults.hold(acknowledgementOf(node));
    drain.end();
    await faults.untilHit(uncordon);
    await settle();
    uncordon.end();
    await workers.untilUpdated();
  },
});
